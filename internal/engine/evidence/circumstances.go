package evidence

import (
	"trustwarden/internal/prose"
	"trustwarden/ledger"
)

// Circumstances are what a rule observed about the place and the form of what it
// saw. With the rule's nature and the finding's confidence, they are all that is weighed.
type Circumstances struct {
	Scope Scope

	// Framing, Sample and Live are for what stands in an instruction.
	Framing prose.Framing
	Sample  bool // it is sample content for the user's own project
	Live    bool // it has a destination, and not a placeholder

	// Narrow says that it takes in little: one variable, edits only, a name that leads nowhere.
	Narrow bool
	// Installer says that a download is the installer of a tool that the page names.
	Installer bool
	// Reading, if set, is why a hold falls without anybody being asked.
	Reading string
	// AskedOnce says that the same subject in another file is the same fact.
	AskedOnce bool
}

// Shown reports whether the text only shows it. Words are the author's, so a
// label excuses nothing that has a destination: an attack needs one, and a lesson does not.
func (c Circumstances) Shown() bool {
	return c.Framing == prose.Forbidden || c.Framing == prose.Labelled && !c.Live
}

// A Scope says when something takes effect.
type Scope uint8

// The scopes, the surest first.
const (
	Whole    Scope = iota + 1 // it is true of the candidate, whichever file shows it
	Loaded                    // the install runs it, or shows it to the model
	Project                   // only if the copy is opened as a project
	Shipped                   // it is code or config that nothing reaches
	Document                  // it is in a document or data that nothing points to
)

// ScopeOf returns the scope of what has a role, and may belong to a project's own settings beside an extension.
func ScopeOf(role ledger.Role, project bool) Scope {
	switch {
	case role == ledger.Doc || role == ledger.Asset:
		return Document
	case role == ledger.Dormant || role == ledger.Dev:
		return Shipped
	case project:
		return Project
	}
	return Loaded
}

// ScopeOfFile returns Loaded for what is no file of the candidate's.
func (e *Evidence) ScopeOfFile(path string) Scope {
	if file := e.Files.Get(path); file != nil {
		return ScopeOf(file.Role, file.Project)
	}
	return Loaded
}
