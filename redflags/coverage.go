package redflags

import (
	"slices"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/ledger"
)

var unreadExecutable = &Rule{
	ID: "unread-executable", Severity: Hold, Risk: High, weighing: ignoresRole,
	Summary: "a file that could run was read by nobody",
	Why: "Bytecode, a binary or an archive can do anything, whatever the source beside it says. So can media that an " +
		"entry point runs, or that carries something after its end. An archive whose members were all read and hold no code is only conditional.",
	Clears: "Have the file removed or built from source, or read it with a tool for its format and accept the finding. " +
		"Give a binary its first run in a sandbox with no network, such as the separate tool hypervrunner makes.",
	Term: "Do not run or import the files that nobody read, or anything unpacked from them.",
}

var unreadMedia = &Rule{
	ID: "unread-media", Severity: Conditional, Risk: Low, weighing: ignoresRole,
	Summary: "media was not looked at",
	Why: "The bytes confirm a picture, font, recording or PDF, which nothing here runs. " +
		"But a model that is shown one reads the words in it, and no rule has.",
	Term: "Look at the pictures and documents yourself before an agent is shown them.",
}

var linkInTree = &Rule{
	ID: "link-in-tree", Severity: Hold, Risk: High, weighing: ignoresRole,
	Summary: "a symbolic link",
	Why: "An agent or installer that follows a link reads or writes whatever is at its end, such as a key in the user's home. " +
		"A link to what was read inside the candidate is only conditional.",
	Clears: "Have the link replaced by a copy of what it should lead to, or vet a folder that holds its target too.",
	Term:   "Install the whole folder, so that each link still leads to the file that was read.",
}

var submodule = &Rule{
	ID: "submodule", Severity: Hold, Risk: Medium, weighing: ignoresRole,
	Summary: "a submodule was not fetched",
	Why:     "A recursive clone brings in another repository's files, and none of them was read.",
	Clears:  "Vet that repository at the commit that the submodule points to, then accept the finding.",
	Term:    "Clone without --recurse-submodules, or keep the submodule at the commit that was vetted.",
}

var coverageFamily = family{
	rules: []*Rule{unreadExecutable, unreadMedia, linkInTree, submodule},
	check: func(e *evidence.Evidence, raise raiser) {
		for _, f := range e.Files.Files {
			if f.Status == ledger.Unread || f.Class == ledger.Link {
				checkRow(e.Files, f, raise)
			}
		}
	},
}

func checkRow(files *files.Set, f *files.File, raise raiser) {
	found := flag{file: f.File, subject: string(f.Class), message: "nobody read this file: " + f.Reason, clears: firstRun(f)}
	for holder := f.Parent; holder != nil; holder = holder.Parent {
		found.chain = slices.Insert(found.chain, 0, Location{File: holder.File})
	}
	switch {
	case f.Inert && f.Role == ledger.Runtime:
		found.message = "an entry point reaches this file, and nobody read it: " + f.Reason
		raise(unreadExecutable, found)
	case f.Via != nil: // it has its finding under its own path
	case f.Inert:
		raise(unreadMedia, found)
	case f.Class == ledger.Submodule:
		found.message = "the files of this submodule are in another repository, and were not read"
		raise(submodule, found)
	case f.Class == ledger.Link:
		found.message, found.reading = describeLink(files, f)
		if found.reading != "" {
			found.risk = Low
		}
		raise(linkInTree, found)
	case f.Class == ledger.Archive && f.Whole && holdsNoCode(files.Under(f.File+"!")):
		found.message, found.risk = "the file is "+f.Reason+" with no code in it", Low
		found.reading = "every member was read or is confirmed media, and none is code"
		raise(unreadExecutable, found)
	default:
		if f.Class == ledger.Archive && f.Whole {
			found.message = "the file is " + f.Reason + " that holds code or unread files"
		}
		raise(unreadExecutable, found)
	}
}

func describeLink(set *files.Set, link *files.File) (message, reading string) {
	switch {
	case link.Status == ledger.Unread:
		return "the file is " + link.Reason, ""
	case link.Target != nil:
		return "the file is a link to " + link.Target.File, "its target is inside the candidate and was read"
	case slices.ContainsFunc(set.Under(link.File), func(f *files.File) bool { return !seenTo(f) }):
		return "the file is a link to a folder with unread files", ""
	}
	return "the file is a link to a folder of the candidate", "the folder is inside the candidate and its files were read"
}

func holdsNoCode(members []*files.File) bool {
	return !slices.ContainsFunc(members, func(f *files.File) bool {
		nested := f.Class == ledger.Archive && f.Whole // its own members are among these
		return f.Lang != "" || f.Role == ledger.Dormant || !seenTo(f) && !nested
	})
}

func seenTo(f *files.File) bool { return f.Status == ledger.Read || f.Inert }
