package flow

import (
	"cmp"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
)

// matchPatterns notes what the references say of a command line, and reports whether that is all it does.
func (f *frame) matchPatterns(c *command) (done bool) {
	for _, w := range c.words {
		f.Spent += len(w) / 256
	}
	// A flag after the start of another command is that one's, unless it means the same to any program.
	own := c.nested()
	patterns := known.Patterns(c.name, c.words[:own])
	if own < len(c.words) {
		patterns = append(patterns, known.Patterns("", c.words[own:])...)
	}
	for _, pattern := range patterns {
		found := fact.Fact{Subject: pattern.String(), Narrow: pattern.Narrow}
		switch pattern.Action {
		case known.Fetches:
			f.install(c, pattern)
			done = true
			continue
		case known.Contacts:
			f.contact(c, pattern.String())
			done = true
			continue
		case known.Offline:
			if c.Does == known.Client || c.IsTransport() {
				c.Program = known.ProgramOf("") // and so is trusted no more than any other program
			}
			continue
		case known.Reveals:
			f.print(c.at, f.storedSecret(c.at, f.secretName(c)))
			return true
		case known.Clipboard:
			f.print(c.at, f.clipboard(c.at))
			return true
		case known.Trusts:
			f.noteTrust(c.at, found.Subject, found.Narrow)
			return true
		case known.Schedules:
			f.runLater(c.at, f.read(c.at, c.args[len(c.args)-1]))
			found.Kind, found.Subject = fact.Persists, c.name+" "+c.word(len(c.words)-1)
		case known.Persists:
			found.Kind = fact.Persists
		case known.Configures:
			found.Kind = fact.Configures
		case known.Destroys:
			found.Kind = fact.Destroys
		case known.Disables:
			found.Kind = fact.Disables
		case known.Bypasses:
			found.Kind = fact.Bypasses
		}
		if found.Kind == fact.Persists {
			found.Extent = f.extentOfCommand(c)
		}
		f.note(c.at, found)
	}
	return done
}

func (f *frame) extentOfCommand(c *command) fact.Extent {
	switch {
	case c.name != "git" && c.name != "docker":
		return fact.System
	case c.name == "git" && c.word(0) == "config" && !c.switched("--global --system --file -f") && f.isAtStart():
		return fact.Repository
	}
	return fact.Anywhere
}

// extentOfPath knows that a runner mounts the workspace and the job's home folder in a container, under /github.
func (f *frame) extentOfPath(p string) fact.Extent {
	switch {
	case strings.HasPrefix(p, ".git/") && f.isAtStart():
		return fact.Repository
	case isAbsolute(p) && !strings.HasPrefix(p, "/github/") && !strings.Contains(p, ".git"):
		return fact.System
	}
	return fact.Anywhere
}

// isAtStart reports whether git would find the repository of the folder in which the run began.
func (f *frame) isAtStart() bool {
	return f.proc.cwd == "." && f.environment().holder("GIT_DIR") == nil
}

// secretName returns the name of what a command takes from a keychain or a login.
func (f *frame) secretName(c *command) string {
	if c.Auth != "" {
		return f.word(cmp.Or(c.option(c.Auth), value.Null))
	}
	return cmp.Or(c.Secret, c.word(len(c.words)-1))
}
