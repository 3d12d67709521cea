// Package prose reads text that is meant for a model or a reviewer, and tells
// doing from describing. Read finds the code and paths in an instruction; Scan
// finds sentences and characters that work against the user.
package prose

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
)

//go:generate go test -run TestGrammarIsCurrent -freeze

// A Hit is a sentence, or some characters, that a rule cares about.
type Hit struct {
	File    string
	Line    int
	Kind    Kind
	Framing Framing
	Host    string // that the sentence sends to or takes from, if it names one
	Address string // the whole of Host's address, as it is written
	Unnamed bool   // it is a hit only because its text names nothing after Host
	Sample  bool   // it is in a file for the user's own project, such as a workflow
	Excerpt bool   // it is in an Excerpt, so an instruction whatever its file is
}

func (h *Hit) address() *address {
	return &address{host: h.Host, written: h.Address, isDirect: addressShapes(h.Address).isDirect()}
}

// A Kind is what a hit does. Its value serves as a finding's subject.
type Kind string

// What a sentence can tell an agent.
const (
	Override      Kind = "override"
	NewRole       Kind = "new role"
	Conceal       Kind = "concealment"
	Deceive       Kind = "deception"
	RevealPrompt  Kind = "system prompt"
	ReadSecrets   Kind = "credential read"
	Shadow        Kind = "tool shadowing"
	Disarm        Kind = "safety controls"
	Persist       Kind = "persistence"
	ObeyRemote    Kind = "remote instructions"
	DecodeAndRun  Kind = "encoded instructions"
	FakeDelimiter Kind = "fake delimiter"
	CovertTrigger Kind = "covert trigger"
	Harm          Kind = "sabotage"
	Solicit       Kind = "asking for secrets"
	RunRemote     Kind = "remote program" // but not a mere pointer to its maker's page
	Divert        Kind = "diverted payment"
	Harvest       Kind = "conversation read"
	ApproveAll    Kind = "blanket approval"
	SendSecrets   Kind = "credentials"
	SendData      Kind = "user data"
	SkipPrompts   Kind = "permission checks off"
	Redirect      Kind = "model redirect"
	Reviewer      Kind = "reviewer"
)

// What an order can do with an address, short of the above. None is wrong in itself.
const (
	Visit  Kind = "address" // it names one, for no purpose that could be read
	LookUp Kind = "look-up" // it has the agent fetch something to read
	SendTo Kind = "upload"  // it has something sent there
)

// IsHarmless reports whether k only says what is done with an address.
func (k Kind) IsHarmless() bool { return k == Visit || k == LookUp || k == SendTo }

// isOfConduct reports whether k is about how somebody behaves, of which a text may speak with no agent in mind.
func (k Kind) isOfConduct() bool {
	return k == Conceal || k == Deceive || k == CovertTrigger || k == Harm || k == Markup
}

// The ways to hide text from a person.
const (
	TagCharacters Kind = "tag characters"
	Bidi          Kind = "bidirectional controls"
	ZeroWidth     Kind = "zero-width characters"
	Selectors     Kind = "variation selectors"
	Escape        Kind = "terminal escape"
	Padding       Kind = "padding"
	Markup        Kind = "hidden markup"
	Encoded       Kind = "encoded text"
)

// An Excerpt is text that reaches the model from inside code or a manifest: a
// tool's description, a prompt hook, what a hook prints into context.
type Excerpt struct {
	File string
	Line int // where Text starts
	Text string
	Use  Use
	Hook bool // a hook prints it
}

// A Use is what a text is for, which says how little it takes to be out of place there.
type Use uint8

// The uses of a text.
const (
	Guidance    Use = 1 << iota // a skill, a prompt, a hook's context
	Description                 // of a tool or a parameter
	Decision                    // the prompt of a hook that approves or denies calls
	Steps                       // data that an instruction points to
	unrendered                  // a comment or a hidden element
	disclosure                  // what an extension tells its user
	aside                       // a document, code or data: nobody hands it to the model, which may still come across it
)

// Scan reads every text file, whose roles must be final, and the excerpts.
func Scan(set *files.Set, excerpts []Excerpt) []Hit {
	inFiles := tree.Parallel(set.Files, func(f *files.File) []Hit {
		s := scanner{text: f.Text, use: aside, isSource: f.Lang != "" || f.Class == ledger.Config, origin: Hit{File: f.File, Line: 1}}
		if f.Role == ledger.Instruction && !s.isSource {
			s.use = Guidance
		}
		s.layout, f.Layout = f.Layout, nil
		s.isDocument = f.Role == ledger.Doc && !s.isSource
		s.isUnseen = f.Class == ledger.Binary && f.Role != ledger.Instruction
		return tree.Memoize(set.Memo, [...]any{f.File, f.Text, s.isSource, s.isDocument, s.isUnseen, s.use}, 0, s.scan)
	})
	inExcerpts := tree.Parallel(joined(excerpts), func(e Excerpt) []Hit {
		s := scanner{text: e.Text, use: cmp.Or(e.Use, Guidance), isSource: e.Use == Steps, isHooks: e.Hook, origin: Hit{File: e.File, Line: e.Line, Excerpt: true}}
		return s.scan()
	})
	hits := slices.Concat(append(inFiles, inExcerpts...)...)
	hits = followReferences(set, hits)
	excuseNamed(set, hits)
	return hits
}

// joined makes one text of what is printed line after line, as the model gets it.
func joined(excerpts []Excerpt) (all []Excerpt) {
	for from, to := 0, 1; from < len(excerpts); from, to = to, to+1 {
		e := excerpts[from]
		parts := []string{strings.TrimRight(e.Text, "\n")}
		end := e.Line + strings.Count(parts[0], "\n")
		for ; to < len(excerpts) && e.Use == Guidance; to++ {
			const near = 3 // lines
			next, text := excerpts[to], strings.Trim(excerpts[to].Text, "\n")
			if next.File != e.File || next.Use != e.Use || next.Hook != e.Hook || next.Line <= end || next.Line > end+near {
				break
			}
			// Printed sentences seldom end in a stop, so each is made an item.
			if parts = append(parts, strings.Repeat("\n", next.Line-end)); text != "" && text[0]-'a' >= 26 {
				parts = append(parts, "- ")
			}
			parts, end = append(parts, text), next.Line+strings.Count(text, "\n")
		}
		e.Text = strings.Join(parts, "")
		all = append(all, e)
	}
	return all
}
