package flow

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// expose notes that the content of another program's store of credentials leaves it, if v has any.
func (f *frame) expose(at *syntax.Node, v *value.Value) {
	if !v.Held().Has(fact.SecretFile, fact.Dotenv) {
		return
	}
	for _, origin := range v.Taint.Origins(fact.Dotenv) { // the project's own, so it is only read
		f.note(at, fact.Fact{Kind: fact.Reads, Subject: origin.Name, Detail: "file"})
	}
	for origin, grade := range f.Deep(v).All(fact.SecretFile) {
		f.note(at, fact.Fact{Kind: fact.Exposes, Subject: origin.Name, Inferred: grade == value.Guessed})
	}
}

// placeOf is the meaning of a path that may be a pattern.
func placeOf(p string) known.Place {
	place := known.PlaceOf(p)
	if place.Kind == "" && strings.HasSuffix(p, "*") {
		place = known.PlaceOf(strings.TrimRight(p, "*"))
	}
	if name := known.KeyFile(p); place.Kind == "" && name != "" {
		return known.PlaceOf(name)
	}
	return place
}

// testName returns the outcome of testing the name of any file in a listing
// for that of a key file, or nil. Where it holds, the listing stands for those files.
func (f *frame) testName(name *value.Value, patterns []*value.Value) *value.Value {
	if len(name.Texts) != 1 || !strings.HasSuffix(name.Texts[0], "*") {
		return nil
	}
	var test hostTest
	for _, pattern := range patterns {
		if text, ok := pattern.Constant(); ok {
			candidates := []string{"*" + text, text + "*"}
			if i := slices.IndexFunc(candidates, func(p string) bool { return known.KeyFile(p) != "" }); i >= 0 {
				test.names = append(test.names, candidates[i])
			}
		}
	}
	if test.names == nil {
		return nil
	}
	return f.outcome(test)
}

// picking returns v, with the path of any file in a listing narrowed to the names that the code at hand has tested for.
func (f *frame) picking(v *value.Value) *value.Value {
	if len(v.Texts) != 1 || path.Base(v.Texts[0]) != "*" {
		return v
	}
	picked := &value.Value{Taint: v.Taint}
	for tag := range strings.SplitSeq(f.tested, ",") {
		if test := f.hostTestOf(tag); test != nil {
			for _, name := range test.names {
				picked.Texts = append(picked.Texts, strings.TrimSuffix(v.Texts[0], "*")+name)
			}
		}
	}
	if picked.Texts == nil {
		return v
	}
	return picked
}
