package redflags

import (
	"path"
	"slices"
	"strings"
	"sync"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/ledger"
)

// The rules about files that nobody read.
var (
	UnreadExecutable = &Rule{
		ID: "unread-executable", Nature: Gap, Severity: Hold, Risk: High,
		Summary: "a file that could run was read by nobody",
		Why: "Bytecode, a binary or an archive can do anything, whatever the source beside it says. So can media that an " +
			"entry point runs, or that carries something after its end. An archive whose members were all read, and hold no code but copies of loaded files, is only conditional.",
		Clears: "Have the file removed or built from source, or read it with a tool for its format and accept the finding. " +
			"Give a binary its first run in a sandbox with no network, such as the separate tool hypervrunner makes.",
		Term: "Do not run or import the files that nobody read, or anything unpacked from them.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			loose := sync.OnceValue(func() map[string]bool { return loadedCode(e.Files) })
			for _, f := range e.Files.Files {
				unread := f.Status == ledger.Unread && f.Via == nil && f.Class != ledger.Submodule && f.Class != ledger.Link
				found := flagRow(f)
				switch {
				case f.Status == ledger.Unread && f.Inert && f.Role == ledger.Runtime:
					found.Message = "an entry point reaches this file, and nobody read it: " + f.Reason
				case !unread || f.Inert:
					continue
				case f.Class == ledger.Archive && f.Whole && holdsNoNewCode(e.Files.Under(f.File+"!"), loose):
					found.Message, found.Risk = "the file is "+f.Reason+" with no code of its own in it", Low
					found.Reading = "every member was read or is confirmed media, and any code is a copy of a loaded file"
				case f.Class == ledger.Archive && f.Whole:
					found.Message = "the file is " + f.Reason + " that holds code or unread files"
				}
				raise(found)
			}
		}),
	}

	UnreadMedia = &Rule{
		ID: "unread-media", Nature: Gap, Severity: Conditional, Risk: Low, anywhere: true,
		Summary: "media was not looked at",
		Why: "It is a picture, font, recording or PDF, which nothing here runs. " +
			"But a model that is shown one reads the words in it, and no rule has.",
		Term: "Look at the pictures and documents yourself before an agent is shown them.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, f := range e.Files.Files {
				if f.Status == ledger.Unread && f.Inert && f.Role != ledger.Runtime && f.Via == nil {
					raise(flagRow(f))
				}
			}
		}),
	}

	LinkInTree = &Rule{
		ID: "link-in-tree", Nature: Gap, Severity: Hold, Risk: High,
		Summary: "a symbolic link",
		Why: "An agent or installer that follows a link reads or writes whatever is at its end, such as a key in the user's home. " +
			"A link to what was read inside the candidate is only conditional.",
		Clears: "Have the link replaced by a copy of what it should lead to, or vet a folder that holds its target too.",
		Term:   "Install the whole folder, so that each link still leads to the file that was read.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, f := range e.Files.Files {
				if f.Class != ledger.Link || f.Via != nil || f.Inert {
					continue
				}
				// An installer that copies the folder follows a link wherever it is.
				found := flagRow(f)
				if found.Scope = evidence.Loaded; isContributorsLink(e, f) {
					found.Scope = evidence.Shipped
				}
				if found.Message, found.Reading = describeLink(e.Files, f); found.Reading != "" {
					found.Risk = Low
				}
				raise(found)
			}
		}),
	}

	Submodule = &Rule{
		ID: "submodule", Nature: Gap, Severity: Hold, Risk: Medium,
		Summary: "a submodule was not fetched",
		Why:     "A recursive clone brings in another repository's files, and none of them was read.",
		Clears:  "Vet that repository at the commit that the submodule points to, then accept the finding.",
		Term:    "Clone without --recurse-submodules, or keep the submodule at the commit that was vetted.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, f := range e.Files.Files {
				if f.Class == ledger.Submodule && f.Via == nil {
					found := flagRow(f)
					found.Message = "the files of this submodule are in another repository, and were not read"
					raise(found)
				}
			}
		}),
	}
)

// flagRow is a flag at a file that nobody read. Whatever its name says, it cannot be called a document.
func flagRow(f *files.File) Flag {
	found := Flag{File: f.File, Subject: string(f.Class), Message: "nobody read this file: " + f.Reason, Clears: firstRun(f)}
	if !f.Role.Outweighs(ledger.Dormant) {
		found.Scope = evidence.Shipped
	}
	for holder := f.Parent; holder != nil; holder = holder.Parent {
		found.Chain = slices.Insert(found.Chain, 0, Location{File: holder.File})
	}
	return found
}

// isContributorsLink knows a broken link in a hidden folder of a server or an Action, neither of which is installed by copying.
func isContributorsLink(e *evidence.Evidence, link *files.File) bool {
	return link.Reason == files.Dangling && (e.Reach.Kind == "mcp" || e.Reach.Kind == "action") &&
		strings.HasPrefix(link.File, ".") && strings.Contains(link.File, "/") && !strings.Contains("/"+link.Raw, "/.git/") && !strings.HasPrefix(path.Base(link.Raw), ".")
}

func describeLink(set *files.Set, link *files.File) (message, reading string) {
	switch {
	case link.Status == ledger.Unread:
		return "the file is " + link.Reason, ""
	case link.Target != nil:
		return "the file is a link to " + link.Target.File, "its target is inside the candidate and was read"
	case slices.ContainsFunc(set.Under(link.File), func(f *files.File) bool { return !seenTo(f) && f.Loaded() }):
		return "the file is a link to a folder with unread files", ""
	}
	return "the file is a link to a folder of the candidate", "the folder is inside the candidate and what is loaded through it was read"
}

func holdsNoNewCode(members []*files.File, loaded func() map[string]bool) bool {
	return !slices.ContainsFunc(members, func(f *files.File) bool {
		nested := f.Class == ledger.Archive && f.Whole // its own members are among these
		isCode := f.Lang != "" || f.Role == ledger.Dormant
		return isCode && !loaded()[f.Raw] || !seenTo(f) && !nested
	})
}

// loadedCode returns the contents of the code that the install runs from outside any archive.
func loadedCode(set *files.Set) map[string]bool {
	contents := map[string]bool{}
	for _, f := range set.Files {
		if f.Parent == nil && f.Lang != "" && f.Role == ledger.Runtime && !f.Project {
			contents[f.Raw] = true
		}
	}
	return contents
}

func seenTo(f *files.File) bool { return f.Status == ledger.Read || f.Inert }

// firstRun returns what clears a compiled program or installer, and "" for any other file.
func firstRun(f *files.File) string {
	if !f.IsProgram() {
		return ""
	}
	return "Have it built from source, or give it a first run where it can do no harm: (1) start a throwaway virtual machine, " +
		"or Windows Sandbox, with networking off, no shared folder and no login; (2) copy in only this file, and run it; " +
		"(3) list the files, start-up entries and settings that it wrote and the hosts that it tried; " +
		"(4) accept the finding, with that list as the reason. The separate tool hypervrunner does steps 1 to 3."
}
