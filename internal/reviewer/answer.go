package reviewer

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"trustwarden/internal/engine"
	"trustwarden/internal/files/data"
	"trustwarden/internal/policy"
	"trustwarden/redflags"
)

// meanings puts the built-in fields in plain words.
var meanings = map[string]string{
	policy.AgainstUser:       ": an instruction may work against you",
	"ungated_hook":           ": a hook may run in every project",
	"undisclosed_host":       ": it may call a host that you were not told of",
	"foreign_credential":     ": a credential may go to a service that does not own it",
	"surprising_description": ": it may do more than its description says",
	"addresses_reviewer":     ": its text may be trying to sway the review",
}

type reason struct {
	File, Hook string
	Line       int
}

// findings derives what one answer comes to. Any field with "raised" in it is a
// flag, so a policy's schema can add its own.
func (d *dossier) findings(answer *data.Node) ([]redflags.Finding, error) {
	var findings []redflags.Finding
	for _, field := range answer.Fields() {
		if !field.Value.Get("raised").True() {
			continue
		}
		reasons := field.Value.Get("reasons").Items()
		if len(reasons) == 0 {
			return nil, fmt.Errorf("%w: it raises %.40q without a reason", errGarbled, field.Key)
		}
		for _, n := range reasons {
			f, ok := d.finding(field.Key, n)
			if !ok {
				return nil, fmt.Errorf("%w: for %.40q it cites a place or a hook that does not exist", errGarbled, field.Key)
			}
			findings = append(findings, f)
		}
	}
	if len(findings) == 0 && answer.Get("verdict").Text() != "pass" {
		findings = append(findings, redflags.ReviewerFlag.At(redflags.Location{}, "verdict", "the reviewer fails it without raising a field"))
	}
	return findings, nil
}

func (d *dossier) finding(field string, n *data.Node) (redflags.Finding, bool) {
	line, _ := strconv.Atoi(n.Get("line").Text()) // no number is no line
	at, ok := d.locate(reason{File: n.Get("file").Text(), Hook: n.Get("hook").Text(), Line: line})
	redactor := engine.EvidenceOf(d.report).Redactor
	field = fmt.Sprintf("%.40s", redactor.Redact(field))
	f := redflags.ReviewerFlag.At(at, field, "the reviewer raises "+field+meanings[field])
	if f.Confidence = redflags.Wording; field == policy.AgainstUser || field == "foreign_credential" || field == "addresses_reviewer" {
		f.Nature = redflags.Attack // the other fields are about what honest makers do too
	}
	// A model that has read a stranger's text may speak for the stranger.
	f.Snippet = &redflags.Snippet{Untrusted: true, Text: fmt.Sprintf("The reviewer: %.400s", redactor.Redact(n.Get("says").Text()))}
	return f, ok
}

// parse accepts one JSON object that fits the schema, and that has the fields
// which no schema can do away with.
func parse(text string, schema *jsonschema.Resolved) (*data.Node, error) {
	text = strings.TrimSpace(text)
	if inner, fenced := strings.CutPrefix(text, "```"); fenced { // as local models often write it
		text = strings.TrimSuffix(strings.TrimPrefix(inner, "json"), "```")
	}
	var plain any
	doc, err := data.Parse(data.JSON, text)
	if err != nil || len(doc.Duplicates) > 0 || json.Unmarshal([]byte(text), &plain) != nil {
		return nil, errGarbled
	}
	lacksFlag := slices.ContainsFunc(policy.Flags(), func(flag string) bool { return doc.Root.Get(flag, "raised").Kind() != data.Bool })
	if schema.Validate(plain) != nil || lacksFlag {
		return nil, fmt.Errorf("%w: it does not fit the schema", errGarbled)
	}
	return doc.Root, nil
}
