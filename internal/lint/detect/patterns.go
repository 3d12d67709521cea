package detect

import (
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/syntax"
)

// A fallback is a rule as a pattern, for code that is not parsed. It is tried
// where its literal stands as code, on the text from there on.
type fallback struct {
	literal string
	pattern *match.Pattern
	rule    *Rule
	member  bool // it may follow a dot
}

const (
	withArgument = `\s*\(\s*[^\s)]`
	interpreter  = `(?:sudo\s+(?:-\S+\s+)*)?(?:\S*/)?(?:(?:ba|z|da|k)?sh\b|(?:python3?|node|perl|ruby)(?:\s+-)?[ \t]*(?:$|[\n;&|)]))`
	piped        = `^\w+\s(?:[^\n;&]|\\\n|&\S)*\|\s*` + interpreter
)

var fallbacks = [...]fallback{
	{"eval", match.Regexp(`^eval(?:` + withArgument + `|\s+["$` + "`])"), evalCall, false},
	{"exec", match.Regexp(`^exec` + withArgument), evalCall, false},
	{"Function", match.Regexp(`^Function` + withArgument), functionMade, false},
	{"__import__", match.Regexp(`^__import__\s*\(`), dynamicImport, true},
	{"import_module", match.Regexp(`^import_module\s*\(\s*[^\s)"']`), dynamicImport, true},
	{"os.", match.Regexp(`^os\.(?:system|popen)\s*\(`), systemCall, true},
	{"subprocess.", match.Regexp(`^subprocess\.\w+\s*\([^\n]*\bshell\s*=\s*True`), shellCall, false},
	{"subprocess.", match.Regexp(`^subprocess\.(?:run|call|check_\w+|Popen)\s*\(\s*(?:[^\s\["')]|\[(?:\s*["'][^"']*["']\s*,)*\s*[\w*])`), processCall, false},
	{"child_process", match.Regexp(`^child_process(?:["']\))?\.exec(?:Sync)?\s*\(`), shellCall, true},
	{"execSync", match.Regexp(`^execSync` + withArgument), shellCall, true},
	{"spawn", match.Regexp(`^spawn(?:Sync)?\s*\([^\n]*\bshell\s*:\s*true`), shellCall, true},
	{"pickle.", match.Regexp(`^pickle\.loads?\s*\(`), deserialise, false},
	{"marshal.", match.Regexp(`^marshal\.loads?\s*\(`), deserialise, false},
	{"yaml.", match.Regexp(`^yaml\.unsafe_load\s*\(`), deserialise, false},
	{"innerHTML", match.Regexp(`^innerHTML\s*\+?=\s*[^\s="']`), innerHTML, true},
	{"curl", match.Regexp(piped), downloadRun, false},
	{"wget", match.Regexp(piped), downloadRun, false},
	{"sh ", match.Regexp(`^sh\s+(?:-c\s+"?\$\(|<\()\s*(?:curl|wget)\b`), downloadRun, false},
	{"bash ", match.Regexp(`^bash\s+(?:-c\s+"?\$\(|<\()\s*(?:curl|wget)\b`), downloadRun, false},
	{"rm ", match.Regexp(`^rm(?:[ \t]+[^\s;&|)]+)+`), deleteFolder, false},
	{"$(", match.Regexp(`^\$\([^(]`), substitution, true},
}

var fallbackSet = func() *match.Set {
	var literals [len(fallbacks)]string
	for i := range fallbacks {
		literals[i] = fallbacks[i].literal
	}
	return match.New(literals[:]...)
}()

// matchGaps applies the patterns to the lines that the parser could not read.
// A string or comment that is left open hides all after it, so they go on to the last line.
func (u *unit) matchGaps(gaps []syntax.Gap, offset, last int) {
	type place struct {
		id   string
		line int
	}
	parsed := map[place]bool{}
	for _, f := range u.found {
		parsed[place{f.rule.ID, f.line}] = true
	}
	before := len(u.found)
	u.matchLines(offset+gaps[0].Line, last)
	kept := u.found[:before]
	for _, f := range u.found[before:] {
		if !parsed[place{f.rule.ID, f.line}] && (f.rule != evalCall || !parsed[place{shellCall.ID, f.line}]) {
			kept = append(kept, f)
		}
	}
	u.found = kept
}

// matchLines applies the patterns to the lines from first to last.
func (u *unit) matchLines(first, last int) {
	const reach = 400
	from := u.lineStart(first)
	if !fallbackSet.In(u.text[from:u.lineStart(last+1)]) {
		return
	}
	masks := u.masked()
	for hit := range fallbackSet.All(masks.bare[from:u.lineStart(last+1)]) {
		if u.late() {
			return
		}
		hit.Start, hit.End = hit.Start+from, hit.End+from
		f := &fallbacks[hit.Index]
		if !u.standsAsCode(hit.Start, f) {
			continue
		}
		if at := f.pattern.Near(masks.bare, hit, 0, reach); at != nil {
			if rule := u.refine(f.rule, masks.bare[at[0]:at[1]]); rule != nil {
				u.addAt(rule, span{hit.Start, hit.End})
			}
		}
	}
}

func (u *unit) standsAsCode(at int, f *fallback) bool {
	code := u.masked().code
	if code[at] == filler {
		return f.literal == "child_process" && hasAnySuffix(u.text[:at], "require('", `require("`, "node:")
	}
	if at > 0 && f.rule != substitution && (isWordByte(code[at-1]) || code[at-1] == '-') {
		return false
	}
	return f.member || !isMember(code[:at]) && !hasAnySuffix(code[:at], "def ", "function ", "async ", "git ", "docker ", "echo ")
}

// isMember reports whether the name that follows before belongs to some object other than the global one.
func isMember(before string) bool {
	return strings.HasSuffix(before, ".") && !hasAnySuffix(before, "window.", "globalThis.", "builtins.", "__builtins__.")
}

// refine returns the rule for a match that its pattern alone does not settle, or nil.
func (u *unit) refine(rule *Rule, text string) *Rule {
	switch {
	case rule == substitution && u.language != Shell:
		return nil
	case rule == evalCall && u.language == JavaScript && strings.HasPrefix(text, "exec"):
		return shellCall
	case rule == deleteFolder:
		return removalOf(strings.Fields(strings.Map(dropQuotes, text))[1:])
	}
	return rule
}
