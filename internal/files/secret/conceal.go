package secret

import "reflect"

// Conceal returns v with each string in it passed through hide, and whether any
// changed. v is left as it is, and shares with the result all that did not change.
//
// It reaches every exported field, so that a new one is covered without anybody
// thinking of it. For each, rule is given the field's name and may choose another
// function for all below it, or nil to leave that alone. Strings of a named type
// are constants of ours, and are left alone too.
func Conceal[T any](v T, hide func(string) string, rule func(field string) (hide func(string) string, chosen bool)) (T, bool) {
	c := concealer{rule, map[reflect.Type][]field{}}
	if out, changed := c.value(reflect.ValueOf(&v).Elem(), hide); changed {
		return out.Interface().(T), true
	}
	return v, false
}

type concealer struct {
	rule   func(string) (func(string) string, bool)
	fields map[reflect.Type][]field
}

type field struct {
	index int
	hide  func(string) string // nil for that of the struct
}

func (c concealer) fieldsOf(t reflect.Type) []field {
	fields, ok := c.fields[t]
	if !ok {
		for i := range t.NumField() {
			f := t.Field(i)
			if hide, chosen := c.rule(f.Name); f.IsExported() && (hide != nil || !chosen) {
				fields = append(fields, field{i, hide})
			}
		}
		c.fields[t] = fields
	}
	return fields
}

// value makes a copy of v only once something in it has changed.
func (c concealer) value(v reflect.Value, hide func(string) string) (out reflect.Value, changed bool) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() && v.Len() >= pieceSize {
			if text := hide(v.String()); text != v.String() {
				return reflect.ValueOf(text), true
			}
		}
	case reflect.Pointer:
		if to, ok := c.value(v.Elem(), hide); ok {
			out = reflect.New(to.Type())
			out.Elem().Set(to)
		}
	case reflect.Struct:
		for _, f := range c.fieldsOf(v.Type()) {
			if f.hide == nil {
				f.hide = hide
			}
			if to, ok := c.value(v.Field(f.index), f.hide); ok {
				out = copyOnce(out, v)
				out.Field(f.index).Set(to)
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			if to, ok := c.value(v.Index(i), hide); ok {
				out = copyOnce(out, v)
				out.Index(i).Set(to)
			}
		}
	case reflect.Map:
		for entry := v.MapRange(); entry.Next(); {
			if to, ok := c.value(entry.Value(), hide); ok {
				out = copyOnce(out, v)
				out.SetMapIndex(entry.Key(), to)
			}
		}
	default:
	}
	return out, out.IsValid()
}

// copyOnce returns made, or else a shallow copy of v that can be written to.
func copyOnce(made, v reflect.Value) reflect.Value {
	switch {
	case made.IsValid():
	case v.Kind() == reflect.Slice:
		made = reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v)
	case v.Kind() == reflect.Map:
		made = reflect.MakeMap(v.Type())
		for key, element := range v.Seq2() {
			made.SetMapIndex(key, element)
		}
	default:
		made = reflect.New(v.Type()).Elem()
		made.Set(v)
	}
	return made
}
