package cli_test

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/rogpeppe/go-internal/testscript"

	"trustwarden/internal/cli/refresh"
	"trustwarden/internal/gate"
	"trustwarden/internal/lint"
	"trustwarden/internal/record/upstream"
	"trustwarden/internal/record/verify"
	"trustwarden/internal/reviewer"
	"trustwarden/redflags"
	"trustwarden/references"
	"trustwarden/revet"
	"trustwarden/scanners"
	"trustwarden/vet"
)

func readSchema() (*jsonschema.Schema, error) {
	text, err := os.ReadFile("../../docs/schema.json")
	if err != nil {
		return nil, err
	}
	s := &jsonschema.Schema{}
	return s, json.Unmarshal(text, s)
}

// The published schema lets in keys that it does not know, so that a later
// release still fits it. Our own output is held to those that it lists.
var closedSchemas = sync.OnceValues(func() (map[string]*jsonschema.Resolved, error) {
	s, err := readSchema()
	if err != nil {
		return nil, err
	}
	for _, def := range s.Defs {
		forbidOtherKeys(def)
	}
	byMode := map[string]*jsonschema.Resolved{}
	for _, mode := range s.OneOf {
		one := s.CloneSchemas()
		one.OneOf, one.Ref = nil, mode.Ref
		if byMode[defName(mode)], err = one.Resolve(nil); err != nil {
			return nil, err
		}
	}
	return byMode, nil
})

func defName(s *jsonschema.Schema) string { return strings.TrimPrefix(s.Ref, "#/$defs/") }

func forbidOtherKeys(s *jsonschema.Schema) {
	if s.Type == "object" && s.Properties != nil {
		s.UnevaluatedProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	}
	for _, inner := range s.Properties {
		forbidOtherKeys(inner)
	}
	if s.Items != nil {
		forbidOtherKeys(s.Items)
	}
}

// conforms checks a document against its mode, strictly, and against the schema as it is published.
func conforms(ts *testscript.TestScript, negated bool, args []string) {
	closed, err := closedSchemas()
	ts.Check(err)
	file := "stdout"
	if len(args) > 1 {
		file = args[1]
	}
	var doc any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(file)), &doc))
	if err := closed[args[0]].Validate(doc); (err != nil) != negated {
		ts.Fatalf("against docs/schema.json: %v", err)
	}
	published, err := readSchema()
	ts.Check(err)
	open, err := published.Resolve(nil)
	ts.Check(err)
	ts.Check(open.Validate(doc))
}

// TestTheSchemaHasEveryKey reaches the keys that no sample of output happens to have.
func TestTheSchemaHasEveryKey(t *testing.T) {
	s, err := readSchema()
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]any{
		"vet": vet.Report{}, "revet": revet.Report{}, "revetAll": upstream.Report{}, "gate": gate.Report{}, "calibrate": gate.Agreement{}, "lint": lint.Result{},
		"verify": verify.Report{}, "refresh": refresh.Report{}, "rule": redflags.Rule{}, "tool": scanners.Tool{}, "age": references.Age{},
		"sample": reviewer.Sample{},
	} {
		compareKeys(t, s, s.Defs[name], reflect.TypeOf(value))
	}
}

func compareKeys(t *testing.T, root, s *jsonschema.Schema, typ reflect.Type) {
	switch {
	case typ.Kind() == reflect.Pointer:
		compareKeys(t, root, s, typ.Elem())
	case typ.Kind() == reflect.Slice && s.Items != nil:
		compareKeys(t, root, s.Items, typ.Elem())
	case typ.Kind() == reflect.Slice:
		t.Errorf("the schema does not have %s as a list", typ)
	case typ.Kind() == reflect.Struct:
		compareFields(t, root, s, typ)
	}
}

func compareFields(t *testing.T, root, s *jsonschema.Schema, typ reflect.Type) {
	listed, required := map[string]*jsonschema.Schema{}, []string{}
	for ; s != nil; s = root.Defs[defName(s)] {
		maps.Copy(listed, s.Properties)
		required = append(required, s.Required...)
	}
	for _, field := range reflect.VisibleFields(typ) {
		key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.IsExported() || field.Anonymous || key == "-" {
			continue
		}
		if listed[key] == nil || slices.Contains(required, key) != (options == "") {
			t.Errorf("docs/schema.json lacks %s.%s, or is wrong about whether it is required", typ, field.Name)
			continue
		}
		compareKeys(t, root, listed[key], field.Type)
		delete(listed, key)
	}
	for key := range listed {
		t.Errorf("docs/schema.json has %q, which %s has not", key, typ)
	}
}
