package flow

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
)

// An address that we cannot read is either the user's to choose or the author's
// to hide. It is the author's if nothing but the code's own literals went into it.

// computed returns the result of an operation, marked if it is unknown though all its operands are the author's.
func (f *frame) computed(result *value.Value, operands ...*value.Value) *value.Value {
	if len(result.Texts)+len(result.Objs) > 0 || result == value.Null || result.Computed || len(operands) == 0 || operands[0] == value.Null || !f.Authored(operands...) {
		return result
	}
	return result.AsComputed()
}

// isArithmetic reports whether a built-in's result depends on its arguments alone.
func isArithmetic(name string) bool {
	return match.Among(name, "ord len range zip map reversed int parseInt Number itertools.cycle str.maketrans") || strings.HasPrefix(name, "Math.")
}

// hostPart returns the host of an address as it is spelt, with its holes.
func hostPart(text string) string {
	if _, rest, ok := strings.Cut(text, "://"); ok {
		text = rest
	}
	host, _, _ := strings.Cut(text, "/")
	return host
}

// isComputed reports whether the author, or another host, chooses the unknown host of an address.
func (f *frame) isComputed(address *value.Value, text string, login value.Taint) bool {
	host := hostPart(text)
	if !value.HasHole(host) {
		return address.Computed && host != ""
	}
	taint := f.InHoles(host).AtLeast(value.Possible)
	if taint.Has(fact.Setting, fact.ToolInput, fact.Argument) {
		return false
	}
	// A service may well answer with the address of its own next page or upload. A shared
	// client that follows redirects has the answers of all hosts, and then that one's among them.
	mayBeOwner := func(download fact.Origin) bool {
		return download.Name == "" || slices.ContainsFunc(login.Origins(fact.Secret, fact.SecretFile), func(secret fact.Origin) bool {
			asHeader, _ := known.Accepts(secret.Owner, download.Name)
			return asHeader || known.NamesHost(secret.Name, download.Name)
		})
	}
	return f.Authored(value.Text(host)) || f.spellsAddress(f.InHoles(host)) || taint.Has(fact.Download) && !slices.ContainsFunc(taint.Origins(fact.Download), mayBeOwner)
}

// spellsAddress reports whether a value may have an address from one of the candidate's own files.
// By way of a library that is a guess, which needs a file with one in it other than a manifest's links.
func (f *frame) spellsAddress(taint value.Taint) bool {
	for origin, grade := range taint.All(fact.Shipped) {
		file := f.files.Get(origin.Name)
		if grade != value.Guessed || file != nil && path.Base(file.File) != "package.json" && strings.Contains(file.Text, "://") {
			return true
		}
	}
	return false
}

// shippedSetting returns the value that a .env among the candidate's files gives a variable, if the code loads one.
func (f *frame) shippedSetting(name string) *value.Value {
	if !f.libraries["dotenv"] && !f.libraries["dotenv/config"] {
		return value.Null
	}
	for _, dir := range []string{path.Dir(f.src.file), f.start.Dir, f.start.Root} {
		if file := f.files.Get(path.Join(dir, ".env")); file != nil {
			for line := range strings.Lines(file.Text) {
				if key, text, _ := strings.Cut(strings.TrimPrefix(line, "export "), "="); strings.TrimSpace(key) == name && looksLikeHost(strings.Trim(text, " \"'\r\n")) {
					return value.Text(strings.Trim(text, " \"'\r\n"))
				}
			}
		}
	}
	return value.Null
}
