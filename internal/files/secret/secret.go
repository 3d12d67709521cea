// Package secret finds credentials in text, and keeps them out of everything
// that trustwarden prints or stores.
package secret

import (
	"trustwarden/internal/files"
	"trustwarden/internal/files/match"
	"trustwarden/internal/source/tree"
)

// A Hit is where a secret is. It does not hold the secret.
type Hit struct {
	File string
	Line int
	Kind string // in our words: "private key", "password in a URL"
}

// maxHits bounds the hits in one file. The rest are still redacted.
const maxHits = 100

// Find returns the secrets in files, and the redactor that hides them.
func Find(set *files.Set) ([]Hit, *Redactor) {
	found := tree.Parallel(set.Files, func(f *files.File) []span {
		if f.Target != nil || f.Via != nil { // the same text has a row of its own
			return nil
		}
		return tree.Memoize(set.Memo, f.Text, 0, func() []span { return scan(f.Text) })
	})
	var hits []Hit
	r := &Redactor{}
	for i, f := range set.Files {
		r.learn(f.Text, found[i])
		lines, before := match.NewLines(f.Text), len(hits)
		for _, s := range found[i] {
			if s.kind != "" && len(hits)-before < maxHits {
				hits = append(hits, Hit{File: f.File, Line: lines.At(s.start), Kind: s.kind})
			}
		}
	}
	return hits, r
}

// For returns the redactor that knows the secrets in one text.
func For(text string) *Redactor {
	r := &Redactor{}
	r.learn(text, scan(text))
	return r
}

// Without returns text with its own secrets hidden, wherever in it they recur.
func Without(text string) string { return For(text).Redact(text) }

// ByFormat hides the secrets that their form or their name gives away.
func ByFormat(text string) string { return blank(text, scan(text)) }
