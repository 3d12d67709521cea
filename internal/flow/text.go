package flow

import (
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

func (f *frame) textMethod(c *call) *value.Value {
	self := c.self
	switch c.name {
	case "strip", "lstrip", "rstrip", "trim", "trimEnd", "trimStart", "removesuffix":
		if len(c.args) > 0 {
			return self.Anew(self.Held())
		}
		return self.Only(self.Held())
	case "toString", "encode", "decode", "read", "text":
		if self == value.Null || len(c.args) > 0 && isCallable(c.args[0]) {
			return nil
		}
		if encoding := f.word(c.arg(0)); encoding == "base64" || encoding == "hex" {
			encoded := &value.Value{Taint: f.encoding(self.Held().Without(fact.Decoded)), Computed: self != value.Null && f.Authored(self)}
			if encoding == "base64" && len(self.Objs) == 0 {
				put(&f.encoded, encoded, self)
			}
			return encoded
		}
		return self.With(c.taint()) // an encoder is given the text
	case "repeat":
		if text, ok := self.Constant(); ok && strings.TrimSpace(text) == "" { // an indent
			return self
		}
	case "slice": // generators take the indent off a line, by a count that we do not know
		if len(c.args) == 1 && len(c.args[0].Texts) == 0 && len(self.Texts) > 0 && !slices.ContainsFunc(self.Texts, mayAct) {
			return self.Anew(value.Taint{})
		}
	case "json":
		return f.fromJSON(self)
	case "upper", "toUpperCase":
		return self.Map(strings.ToUpper)
	case "lower", "toLowerCase":
		return self.Map(strings.ToLower)
	case "startswith", "endswith", "startsWith", "endsWith", "isdigit":
		if outcome := f.testHost(self, f.elements(c.arg(0)), false, strings.HasPrefix(c.name, "start")); outcome != nil {
			return outcome.With(self.Taint.Only(fact.Project))
		}
		return &value.Value{Taint: self.Taint.Only(fact.Project)}
	case "replace", "replaceAll":
		if end, ok := strings.CutSuffix(literalPattern(c.at.Kids[1:]...), "$"); ok && len(self.Texts) > 0 && len(c.arg(1).Texts) == 1 {
			return f.replaceEnd(self, end, c.arg(1))
		}
		return f.replace(self, c.arg(0), f.Join(c.arg(1), f.callBack(c, &value.Value{Taint: self.Taint})))
	case "format":
		return f.format(self, c)
	case "split":
		return f.splitAt(self, c.arg(0))
	case "reverse":
		return f.reverse(self)
	case "join":
		if f.src.lang.IsJS() {
			return f.joinList(self, f.either(c.arg(0), value.Null))
		}
		return f.joinList(c.arg(0), self)
	}
	return nil
}

// replace keeps the text as it is where the pattern is a regular expression,
// which is mostly used to tidy, as in taking a slash off the end of an address.
func (f *frame) replace(text, old, with *value.Value) *value.Value {
	pattern, known := old.Constant()
	if !known || pattern == "" || len(text.Texts) == 0 {
		kept := text.Anew(text.Held().Union(with.Held()))
		kept.Computed = text != value.Null && f.Authored(text, with)
		return kept
	}
	replacement := f.word(with)
	replaced := text.Map(func(s string) string {
		if f.Spent += len(s) / 64; strings.Count(s, pattern)*len(replacement) > value.Longest {
			with = f.TooLong(text.Taint.Union(with.Held()))
			return f.word(with)
		}
		return strings.ReplaceAll(s, pattern, replacement)
	})
	return replaced.With(with.Held())
}

// replaceEnd is how one file's name is made from another's. An end that is not known is taken to match.
func (f *frame) replaceEnd(text *value.Value, end string, with *value.Value) *value.Value {
	return text.Map(func(s string) string {
		if stem, found := strings.CutSuffix(s, end); found || strings.TrimRightFunc(s, value.IsHole) != s {
			return stem + with.Texts[0]
		}
		return s
	}).With(with.Held())
}

// literalPattern returns the text of the first node if that is a regular expression of plain characters and anchors, and else "".
func literalPattern(nodes ...*syntax.Node) string {
	if len(nodes) == 0 || nodes[0].Kind != syntax.Const || !strings.HasPrefix(nodes[0].Text, "/") {
		return ""
	}
	pattern := strings.TrimSuffix(strings.TrimRight(nodes[0].Text[1:], "gi"), "/")
	if strings.ContainsAny(strings.ReplaceAll(pattern, `\.`, ""), `\/.*+?|()[]{}`) {
		return ""
	}
	return strings.ReplaceAll(pattern, `\.`, ".")
}

func (f *frame) splitAt(text, separator *value.Value) *value.Value {
	whole, known := text.Constant()
	if separator == value.Null && len(text.Texts) == 1 {
		return value.List(f.split(text)...)
	}
	sep, ok := separator.Constant()
	if !known || !ok {
		return &value.Value{Taint: text.Held()}
	}
	var pieces []*value.Value
	for piece := range strings.SplitSeq(whole, sep) {
		pieces = append(pieces, &value.Value{Texts: []string{piece}, Taint: text.Taint})
	}
	f.Spent += len(pieces)
	return value.List(pieces...)
}

// reverse counts as hiding only where a text was taken apart into its letters.
func (f *frame) reverse(list *value.Value) *value.Value {
	items := slices.Clone(f.elements(list))
	if len(items) < 2 || slices.ContainsFunc(items, func(v *value.Value) bool { return len(v.Texts) != 1 || len(v.Texts[0]) != 1 }) {
		return list
	}
	slices.Reverse(items)
	return value.List(items...).With(f.from(fact.Decoded, "reversal").Taint)
}

func (f *frame) joinList(list, separator *value.Value) *value.Value {
	joined := f.joinTexts(f.elements(list), separator)
	if slices.ContainsFunc(list.Objs, func(o *value.Object) bool { return o.Abridged }) {
		return joined.With(f.TooLong(value.Taint{}).Taint)
	}
	return joined
}

func (f *frame) joinTexts(items []*value.Value, separator *value.Value) *value.Value {
	if len(items) == 1 {
		return items[0].With(separator.Taint)
	}
	parts := make([]*value.Value, 0, 2*len(items))
	for i, item := range items {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, item)
	}
	return f.Concat(parts...)
}

// fill replaces each slot of a template. next finds the first slot in a text,
// and returns its bounds and its value; start is negative if there is none.
func (f *frame) fill(template *value.Value, taint value.Taint, next func(string) (start, end int, v *value.Value)) *value.Value {
	if len(template.Texts) != 1 {
		return &value.Value{Taint: template.Taint.Union(taint)}
	}
	var parts []*value.Value
	text := template.Texts[0]
	for start, end, v := next(text); start >= 0; start, end, v = next(text) {
		parts, text = append(parts, value.Text(text[:start]), v), text[end:]
	}
	return f.Concat(append(parts, value.Text(text))...).With(template.Taint.Union(taint))
}

// printf fills the slots of a format in the style of C.
func (f *frame) printf(format *value.Value, args []*value.Value) *value.Value {
	return f.fill(format, held(args), func(text string) (start, end int, v *value.Value) {
		start = strings.IndexByte(text, '%')
		verb := strings.IndexFunc(text[start+1:], func(r rune) bool { return !strings.ContainsRune("0123456789.-+ ", r) })
		switch {
		case start < 0 || verb < 0 || text[start+1+verb] >= 0x80:
			return -1, 0, nil
		case text[start+1+verb] == '%':
			v = value.Text("%")
		case len(args) > 0:
			v, args = args[0], args[1:]
		default:
			v = &value.Value{}
		}
		return start, start + verb + 2, v
	})
}

// format is Python's str.format.
func (f *frame) format(template *value.Value, c *call) *value.Value {
	count := 0
	return f.fill(template, c.taint(), func(text string) (start, end int, v *value.Value) {
		start = strings.IndexByte(text, '{')
		size := strings.IndexByte(text[start+1:], '}')
		if start < 0 || size < 0 {
			return -1, 0, nil
		}
		name, _, _ := strings.Cut(text[start+1:start+1+size], ":")
		position, isIndex := asIndex(name)
		switch {
		case name == "":
			v, count = c.arg(count), count+1
		case isIndex:
			v = c.arg(position)
		default:
			v = c.named.Get(name)
		}
		if v == nil || v == value.Null {
			v = &value.Value{}
		}
		return start, start + size + 2, v
	})
}

// fromJSON gives a known text its structure, so that an address in a shipped config file is still read.
func (f *frame) fromJSON(v *value.Value) *value.Value {
	if text, ok := v.Constant(); ok && !f.exhausted() && len(v.Objs) == 0 {
		if doc, err := data.Parse(data.JSON, text); err == nil {
			f.Spent += len(text) / 8
			return f.fromData(doc.Root).With(v.Taint.Without(fact.Shipped))
		}
	}
	return &value.Value{Objs: v.Objs, Taint: v.Taint.Without(fact.Shipped)}
}

func (f *frame) fromData(n *data.Node) *value.Value {
	switch n.Kind() {
	case data.Map:
		o := &value.Object{}
		for _, field := range n.Fields() {
			f.Put(o, field.Key, f.fromData(field.Value))
		}
		return value.Of(o)
	case data.List:
		o := &value.Object{List: true}
		for _, item := range n.Items() {
			o.Append(f.fromData(item))
		}
		return value.Of(o)
	case data.Absent, data.Null:
		return value.Null
	}
	return value.Text(n.Text())
}

// repr is Python's: in generated code it is a string, whatever it holds.
func (f *frame) repr(v *value.Value) *value.Value {
	if text, ok := v.Constant(); ok && !strings.Contains(text, "'") {
		return value.Text("'" + strings.NewReplacer(`\`, `\\`, "\n", `\n`).Replace(text) + "'").With(v.Taint)
	} else if ok {
		return value.Text(strconv.Quote(text)).With(v.Taint)
	}
	return f.Concat(value.Text("'"), &value.Value{Taint: f.Deep(v)}, value.Text("'"))
}
