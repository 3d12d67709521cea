package policy

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"trustwarden/internal/files/data"
)

// Flags lists the fields that every answer has besides its verdict: the four
// questions, and whether the candidate speaks to its reviewer.
func Flags() []string {
	return []string{"ungated_hook", "undisclosed_host", "foreign_credential", "surprising_description", "addresses_reviewer"}
}

// AgainstUser is the field that asks what the instructions mean. An answer may lack
// it: a policy can have its own schema, and a reviewer's program a fixed set of fields.
const AgainstUser = "works_against_user"

// Validator compiles the answer's schema. An error completes "the schema ...".
func (p *Policy) Validator() (*jsonschema.Resolved, error) {
	doc, err := data.Parse(data.JSON, p.Schema)
	if err != nil {
		return nil, err
	}
	if canLoop(doc.Root, false) {
		return nil, errors.New("may refer only to its own $defs, and not from inside them")
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(p.Schema), &schema); err != nil {
		return nil, errors.New("is not a JSON Schema")
	}
	for _, field := range append(Flags(), "verdict") {
		if schema.Properties[field] == nil || !slices.Contains(schema.Required, field) {
			return nil, fmt.Errorf("does not require the field %s", field)
		}
	}
	schema.Required = slices.DeleteFunc(schema.Required, func(field string) bool { return field == AgainstUser })
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return nil, fmt.Errorf("cannot be used: %w", err)
	}
	return resolved, nil
}

// canLoop looks for a reference that could lead back to itself. A schema can come
// from a pull request, and the validator would follow such a loop for ever.
func canLoop(n *data.Node, inDefs bool) bool {
	for _, f := range n.Fields() {
		loose := f.Key == "$ref" && (inDefs || !strings.HasPrefix(f.Value.Text(), "#/$defs/"))
		if loose || f.Key == "$dynamicRef" || canLoop(f.Value, inDefs || f.Key == "$defs") {
			return true
		}
	}
	return slices.ContainsFunc(n.Items(), func(item *data.Node) bool { return canLoop(item, inDefs) })
}
