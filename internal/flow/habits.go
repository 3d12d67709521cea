package flow

import (
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
)

// habits notes what the references say of a command, and reports whether that is all it does.
func (f *frame) habits(c *command) (done bool) {
	if c.name == "echo" || c.name == "printf" || c.name == "test" || c.name == "[" || known.Filter(c.name) && !match.Among(c.name, "dd openssl sqlite3") {
		return false // what these are given is only text
	}
	for _, pattern := range known.Habits(c.name, c.words) {
		found := fact.Fact{Subject: pattern.String()}
		switch pattern.Habit {
		case known.Fetches:
			f.install(c, pattern)
			done = true
			continue
		case known.Contacts:
			f.contact(c, pattern.String())
			done = true
			continue
		case known.Reveals:
			f.print(c.at, f.storedSecret(c.at, secretName(c)))
			return true
		case known.Clipboard:
			f.print(c.at, f.clipboard(c.at))
			return true
		case known.Persists:
			// A manual may well enable a service, open a tunnel or name a registry.
			if found.Kind, found.Narrow = fact.Persists, c.name == "systemctl" || c.name == "ssh" || c.word(0) == "config" && c.name != "git"; c.name == "crontab" {
				f.runLater(c.at, f.read(c.at, c.args[len(c.args)-1]))
			}
		case known.Configures:
			found.Kind, found.Narrow = fact.Configures, true
		case known.Destroys:
			found.Kind, found.Narrow = fact.Destroys, c.name == "gh" || c.name == "git"
		case known.Disables:
			found.Kind = fact.Disables
		case known.Trusts:
			// These add nothing that is not in the store's folder already, or that was not made on this machine.
			f.noteTrust(c.at, found.Subject, strings.HasPrefix(c.name, "update-ca-") || c.name == "mkcert")
			return true
		case known.Bypasses:
			found.Kind = fact.Bypasses
		}
		f.note(c.at, found)
	}
	return done
}

// secretName returns the name of what a command takes from a keychain or a login.
func secretName(c *command) string {
	switch c.name {
	case "security":
		if service := c.valueOf("-s", "-l"); service != nil && len(service.Texts) > 0 {
			return service.Texts[0]
		}
		return ""
	case "gh", "gcloud", "aws":
		return "the " + c.name + " token"
	case "az":
		return "the Azure token"
	case "kubectl":
		return "the cluster's secrets"
	case "glab":
		return "the GitLab token"
	}
	return c.word(len(c.words) - 1)
}
