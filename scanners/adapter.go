package scanners

import (
	"errors"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/ledger"
)

// An adapter is all that is known about one scanner.
type adapter struct {
	name    string
	program string
	kinds   []string // it is for these

	onRequest bool   // it runs only when it is named
	aside     bool   // it looks at too little to be the second reader
	online    bool   // it cannot work without the network
	warning   string // what the user must first agree to

	stages  func(*files.File) bool         // what it is given
	reads   func(*files.File) bool         // what it is known to read of that; may be nil
	prepare func(*job, string) string      // rewrites a text as it is staged; may be nil
	command func(*job) (invocation, error) // an error is why it does not run
	parse   func(*job) (findings, error)   // an error is a crash; hits count all the same

	versionArgs []string // nil if there is no asking it
	env         []string // set on every call
}

// An invocation is a scanner's arguments and the variables that it needs.
type invocation struct{ args, env []string }

// findings is a scanner's report, with paths as the scanner wrote them.
type findings struct {
	version  string
	hits     []evidence.Hit
	reported []string // the files that it says it read
	infer    bool     // it also read what adapter.reads says,
	skipped  []string // apart from these
	remark   string
	missed   []string // components that it lists and trustwarden did not find
}

var errNoReport = errors.New("left no report that could be read")

func agentKinds() []string { return []string{"skill", "plugin", "marketplace", "mcp"} }

// adapters lists every scanner, the user's own last.
func adapters() ([]*adapter, error) {
	list := []*adapter{skillSpector(), skillScanner(), zizmor(), pinact(), claude(), scorecard(), agentScan()}
	user, err := loadConfig(append(names(list), none))
	for _, s := range user {
		list = append(list, declared(s))
	}
	return list, err
}

func names(list []*adapter) []string {
	var all []string
	for _, a := range list {
		all = append(all, a.name)
	}
	return all
}

func (a *adapter) suits(kind string) bool { return !a.aside && slices.Contains(a.kinds, kind) }

func anyFile(*files.File) bool { return true }

func isText(f *files.File) bool { return f.Status == ledger.Read }

func under(f *files.File, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains("/"+f.File, "/"+folder+"/") })
}

func isActionOrWorkflow(f *files.File) bool {
	ext := path.Ext(f.File)
	return isText(f) && f.Parent == nil && (ext == ".yml" || ext == ".yaml") &&
		(path.Base(f.File) == "action"+ext || strings.HasSuffix("/"+path.Dir(f.File), "/.github/workflows"))
}

// level takes a word that it does not know for the worst.
func level(word string) evidence.Level {
	switch strings.ToLower(word) {
	case "none", "note", "info", "informational", "low":
		return evidence.Low
	case "medium", "warning":
		return evidence.Medium
	}
	return evidence.High
}
