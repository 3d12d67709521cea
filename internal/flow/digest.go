package flow

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A check against a digest vouches for the one download that was hashed.

// downloaded returns the taint of what a request at a node gets from an address.
func (f *frame) downloaded(at *syntax.Node, host string, address *value.Value) value.Taint {
	origin := fact.Origin{Source: fact.Download, Name: host, Tag: fmt.Sprint(f.place(at), display(outlineOf(f.word(address))))}
	if i := slices.IndexFunc(address.Texts, func(text string) bool { return host != "" && known.HostOf(text) == host }); i >= 0 {
		if origin.Address = outlineOf(address.Texts[i]); len(address.Texts) > 1 {
			origin.Address += "*"
		}
	}
	return f.Mark(origin)
}

// recast returns the origins of t that are from one source, as if they were from another.
func (f *frame) recast(t value.Taint, from, to fact.Source) (recast value.Taint) {
	for _, origin := range t.Origins(from) {
		origin.Source = to
		recast.Add(f.Mark(origin))
	}
	return recast
}

// digest is a hash, which gives away nothing but may vouch for a download.
func (f *frame) digest(of value.Taint) *value.Value {
	return &value.Value{Taint: f.recast(of, fact.Download, fact.Digest).Union(of.Only(fact.Digest))}
}

// compare notes that a download's hash is compared with one written in the tree.
func (f *frame) compare(operands []*value.Value) {
	if hashes := held(operands); hashes.Has(fact.Digest) && slices.ContainsFunc(operands, isPinnedDigest) {
		f.verified.Add(f.recast(hashes, fact.Digest, fact.Download))
	}
}

// verify notes that the files in a list such as sha256sum prints are checked against it.
func (f *frame) verify(list *value.Value) {
	if !isPinnedDigest(list) {
		return
	}
	for _, text := range list.Texts {
		for word := range strings.FieldsSeq(text) {
			if content := f.written[f.absolute(strings.TrimPrefix(word, "*"))]; content != nil {
				f.verified.Add(content.Taint.Only(fact.Download))
			}
		}
	}
	// A list that is shipped has a line for each platform, of which the script picks one.
	for _, origin := range list.Taint.Origins(fact.Shipped) {
		names := strings.Fields(f.files.Get(origin.Name).Text)
		f.Spent += len(names) * len(f.written) / 8
		for p, content := range f.written {
			fits := func(name string) bool {
				ok, _ := path.Match(value.Fill(path.Base(p), '*'), path.Base(strings.TrimPrefix(name, "*")))
				return ok
			}
			if content.Taint.Has(fact.Download) && slices.ContainsFunc(names, fits) {
				f.verified.Add(content.Taint.Only(fact.Download))
			}
		}
	}
}

func (f *frame) isVerified(download fact.Origin) bool {
	return f.Mark(download).Minus(f.verified).Empty()
}

// isPinnedDigest reports whether v spells a SHA-256 or longer hash that was not itself downloaded.
func isPinnedDigest(v *value.Value) bool {
	if v.Taint.Has(fact.Shipped) && !v.Taint.Has(fact.Download) {
		return true
	}
	const digits = 64
	return slices.ContainsFunc(v.Texts, func(text string) bool {
		for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !strings.ContainsRune("0123456789abcdefABCDEF", r) }) {
			if len(run) >= digits {
				return true
			}
		}
		return false
	})
}

// outlineOf spells an address as far as its first few unknown parts. Code that follows
// redirects or pages adds one each time, and would make new origins for ever.
func outlineOf(address string) string {
	const few = 5
	parts := strings.SplitAfterN(value.Fill(address, '*'), "*", few+1)
	return strings.Join(parts[:min(len(parts), few)], "")
}
