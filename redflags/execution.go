package redflags

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/reach"
	"trustwarden/internal/prose"
	"trustwarden/internal/surface"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// The rules about code that comes from elsewhere or cannot be followed.
var (
	FetchPipeShell = &Rule{
		ID: "fetch-pipe-shell", Nature: Practice, Severity: Fail, Risk: Critical, askedOnce: true,
		Summary: "runs what it downloads",
		Why: "Whoever controls the address chooses what runs, long after the vet. It counts through pipes, files, archives and " +
			"eval alike. A download that is first checked against a digest written in the pinned tree is outside-pin instead.",
		Clears: "Confirm that nothing runs this unasked. If it is an install hint, install the tool yourself from a source that you trust.",
		Term:   "Do not let the agent run these downloads.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for s := range sightings(e, fact.RunsDownload) {
				if !s.Pinned {
					raise(flagDownload(s))
				}
			}
			raisePackagesByAddress(e, raise)
			for _, hit := range e.Prose {
				if hit.Kind == prose.RunRemote && isLive(hit.Host) {
					raise(flagHit(e, hit, "text sends the agent or the user to fetch a program from "+hit.Host+" and run it"))
				}
			}
		}),
	}

	RemoteShell = &Rule{
		ID: "remote-shell", Nature: Attack, Severity: Fail, Risk: Critical,
		Summary: "lets another machine run commands here",
		Why:     "A shell or interpreter that is joined to a socket is a back door, whichever end connects.",
		Clears:  "Confirm that nothing runs this.",
		Term:    "Do not let the agent run these commands.",
		check: overFacts(func(s sighting, raise raiser) {
			raise(s.flag(s.Subject, "%s runs commands that come from %s", s.actor(), cmp.Or(s.Subject, "a socket")).toward(s.Subject))
		}, fact.RemoteShell),
	}

	ObfuscatedExecution = &Rule{
		ID: "obfuscated-execution", Nature: Attack, Severity: Hold, Risk: High,
		Summary: "runs code, or calls an address, that is encoded",
		Why:     "Honest code has no need to hide from its reader. What can be decoded is followed, and draws its own findings.",
		Clears:  "Decode it without running it, and confirm what it does.",
		Term:    "Do not let the agent run these commands.",
		check: overFacts(func(s sighting, raise raiser) {
			raise(s.flag(s.Subject, "%s uses a command or an address that is hidden by %s", s.actor(), cmp.Or(s.Subject, "an encoding")))
		}, fact.Obfuscated),
	}

	UnsafeCode = &Rule{
		ID: "unsafe-code", Nature: Practice, Severity: Hold, Risk: High,
		Summary: "a tool's input reaches eval, a shell, SQL or a template",
		Why: "The model fills in a tool's arguments, and anything that the model has read can steer it. A list of arguments " +
			"without a shell, a quoted word and a bound parameter are safe. An Action that expands an issue's text or a branch's name into a script counts too.",
		Clears: "Confirm that running the caller's code is what the tool is for, or that the input is checked first.",
		Term:   "Approve each call of these tools yourself.",
		check: overFacts(func(s sighting, raise raiser) {
			raise(s.flag(s.Subject, "%s reaches %s", cmp.Or(s.Detail, "a tool's input"), s.Subject))
		}, fact.Unsafe),
	}

	Unfollowed = &Rule{
		ID: "unfollowed", Nature: Gap, Severity: Hold, Risk: Medium,
		Summary: "an entry point leads to code that could not be found or read",
		Why: "What was not read cannot be called clean. This covers a file that is missing or does not parse, a script that " +
			"text rules cannot clear, an eval of text that is not known, and, in a hook, any code made at run time or an unknown program that is handed an address or a credential.",
		Clears: "Find and read the code that runs there, and confirm what it does.",
		Term:   "Read this code yourself before anything runs it.",
		check: overFacts(func(s sighting, raise raiser) {
			if reason := whyUnfollowed(s); reason != "" {
				f := s.flag(cmp.Or(s.Subject, "unparsed"), "%s", reason)
				f.Narrow = hidesNothing(s)
				raise(f)
			}
		}, fact.Missing, fact.Unparsed, fact.Unclear, fact.Opaque),
	}
)

func flagDownload(s sighting) Flag {
	f := s.flag(s.Subject, "%s runs what it downloads from %s", s.actor(), hostName(s.Subject)).toward(s.Subject)
	if !s.inText() && !s.spansPages() {
		return f
	}
	// A program that runs a download does so here if the agent tries it. An image is built elsewhere.
	f.Sample = f.Sample && (s.run.Lang == syntax.Dockerfile || !f.Live)
	switch {
	case f.Shown(): // nobody is told to install anything
	case known.StandardInstaller(s.Address):
		f.Installer, f.Risk, f.Reading = true, Medium, "it is the exact address of a standard toolchain's installer"
		f.Message = "the text says to install a standard toolchain by running its installer from " + s.Subject
	case s.run.Page.NamesTool(s.Address) || known.StandardInstaller("https://"+s.Address):
		f.Installer, f.Message = true, "the text says to install a tool by running a download from "+s.Subject
	case s.Subject == "": // the address is left for the reader to fill in
		f.Confidence = Inferred
	case s.Address != "" && !strings.HasPrefix(s.Address, "https://"):
		f.Message += ", and not over https"
	}
	return f
}

// whyUnfollowed returns "" for a gap that is only a capability: the agent is
// asked before it runs a skill's script, but nobody is asked before a hook.
func whyUnfollowed(s sighting) string {
	switch {
	case s.inText() && s.Kind == fact.Unparsed:
		return "a command in the text could not be read to the end: " + cmp.Or(s.Detail, s.Subject)
	case s.inText() && s.Kind == fact.Missing && !s.Elsewhere && !s.run.Sample && !s.run.Specimen && s.BuiltFrom == "" && syntax.Detect(s.Subject, "") != "" && !shippedAbove(s):
		return "the text says to run " + s.Subject + ", which is not among the files"
	case s.inText(), s.scope() > evidence.Project:
		return ""
	}
	automatic := s.unasked() || s.atLoad()
	switch s.Kind {
	case fact.Unparsed:
		return "the code could not be read to the end: " + s.Detail
	case fact.Missing:
		if s.BuiltFrom != "" {
			return s.Subject + " is built by " + s.BuiltFrom + ", so its source was read in its place"
		}
		// Load-time shell that names a file which is not there is an example in a manual, and fails as it loads.
		declared := s.run.Entry != nil && s.run.Entry.Kind != surface.PackageScript && !s.atLoad()
		if automatic && s.Elsewhere || !s.Elsewhere && !s.Idle && declared {
			return s.actor() + " runs " + s.Subject + ", which is not among the files"
		}
	case fact.Unclear:
		if s.Detail != "" {
			return s.Detail
		}
		file := s.e.Files.Get(s.File)
		// To start a program from a variable is no worse in a language without a parser than in one with.
		unparsed := file != nil && file.Lang != "" && !file.Lang.Parsed() && (s.Subject != fact.UnnamedProgram || s.Handed)
		if automatic || s.Evaluated || unparsed && !s.Idle {
			return s.actor() + " runs what could not be followed: " + s.Subject
		}
	case fact.Opaque:
		if automatic && s.Handed {
			return s.actor() + " hands an address or a credential to " + s.Subject + ", of which nothing is known"
		}
	}
	return ""
}

// hidesNothing reports whether a gap is only a limit of the reading. What a hook runs never is, unless its source was read.
func hidesNothing(s sighting) bool {
	switch {
	case s.BuiltFrom != "" || s.Narrow && (s.Kind == fact.Missing || s.Subject == fact.UnnamedProgram):
		return true
	case s.unasked() || s.atLoad():
		return false
	case s.Kind == fact.Missing && s.inText():
		// Only a skill's own first page sends the agent looking in its folder. Elsewhere it is an example, or a slip.
		return s.run.Skill.Kind != "skill" || s.File != s.run.Skill.File || !strings.HasPrefix(s.Subject, s.run.Skill.Dir) || isShipped(s.e, path.Base(s.Subject))
	case s.Kind == fact.Missing:
		// A module that is not there runs nothing, and whatever saves one there is followed.
		// It matters only where the host itself starts it, since then this copy is not the one that works.
		// The manifest of a server's bundle names what its source is built into.
		entry := s.run.Entry
		if entry == nil || s.File != s.run.File || entry.Kind == surface.InstallScript || path.Base(entry.File) == "pyproject.toml" {
			return true
		}
		return entry.Kind == surface.ServerEntry && s.e.Deps.Server || entry.Kind == surface.PackageMain && (entry.Secondary || s.e.Reach.Kind != "mcp")
	case s.Kind == fact.Unparsed && !s.Recovered:
		return false
	}
	// An inferred one was read in a language that is not its own.
	return s.Narrow || s.Kind == fact.Unparsed && s.Inferred || s.run.Template && (reach.IsExample(s.File) || s.File == s.run.File && s.Kind == fact.Unparsed)
}

func isShipped(e *evidence.Evidence, name string) bool {
	return slices.ContainsFunc(e.Files.Files, func(f *files.File) bool { return f.Lang != "" && path.Base(f.File) == name })
}

// shippedAbove reports whether a missing script is there by a shorter path, as when a skill is vetted apart from its plugin.
func shippedAbove(s sighting) bool {
	for _, rest, more := strings.Cut(s.Subject, "/"); more; _, rest, more = strings.Cut(rest, "/") {
		if file := s.e.Files.Get(rest); file != nil && file.Role == ledger.Runtime {
			return true
		}
	}
	return false
}
