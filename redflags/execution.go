package redflags

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/prose"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// The rules about code that comes from elsewhere or is hidden.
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
			does := cmp.Or(s.Detail, "runs commands that come from "+cmp.Or(s.Subject, "a socket"))
			raise(s.flag(s.Subject, "%s %s", s.actor(), does).toward(s.Subject))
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
			"without a shell, a quoted word and a bound parameter are safe. An Action that expands an issue's text or a branch's name into a script counts too. " +
			"SQL is only conditional in a server that has a tool for whole statements.",
		Clears: "Confirm that running the caller's code is what the tool is for, or that the input is checked first.",
		Term:   "Approve each call of these tools yourself.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			all := slices.Collect(sightings(e, fact.Unsafe))
			// A server that takes whole statements is made for that, and a splice gives its caller little more.
			takesSQL := slices.ContainsFunc(all, func(s sighting) bool { return s.Narrow && s.run.Role == ledger.Runtime })
			for _, s := range all {
				f := s.flag(s.Subject, "%s reaches %s", cmp.Or(s.Detail, "a tool's input"), s.Subject)
				f.Narrow = takesSQL && s.Subject == "SQL"
				raise(f)
			}
		}),
	}
)

func flagDownload(s sighting) Flag {
	f := s.flag(s.Subject, "%s runs what it downloads from %s", s.actor(), hostName(s.Subject)).toward(s.Subject)
	if s.Inferred && s.staysOnMachine(s.Subject) {
		f.Narrow, f.Message = true, s.actor()+" may run an answer from "+s.Subject
		return f
	}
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
		f.Installer, f.Message = true, "the text says to download a tool from "+s.Subject+" and to run it"
	case s.Subject == "": // the address is left for the reader to fill in
		f.Confidence = Inferred
	case s.Address != "" && !strings.HasPrefix(s.Address, "https://"):
		f.Message += ", and not over https"
	}
	return f
}
