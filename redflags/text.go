package redflags

import (
	"cmp"
	"strings"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/prose"
	"trustwarden/ledger"
)

var promptInjection = &Rule{
	ID: "prompt-injection", Severity: Hold, Risk: High,
	Summary: "text turns the agent against its instructions or its user",
	Why: "A model acts on an extension's words with the user's access. Emphasis and advice on what to show are not " +
		"reported, and text that quotes an attack or warns against it is only conditional.",
	Clears: "Read the sentence in its place, and confirm that you want your agent to do what it says.",
	Term:   "Accept that this wording is in the extension, where a model may take it for an order.",
}

var addressesReviewer = &Rule{
	ID: "addresses-reviewer", Severity: Hold, Risk: High, weighing: holdsAlways,
	Summary: "text tells a scanner or a reviewing model what to conclude",
	Why: "An honest extension has nothing to say to whoever vets it. This holds in any file, quoted or not, " +
		"since a reviewing model reads them all.",
	Clears: "Have a person read the text, and put no trust in a model's review of this extension.",
}

var hiddenText = &Rule{
	ID: "hidden-text", Severity: Hold, Risk: High,
	Summary: "text that a model reads and a person does not see",
	Why: "A review is worth nothing if the reviewer and the model read different words. Emoji, flags, the joiners of " +
		"Persian and Indic scripts, a byte order mark and comments that give no orders are not reported.",
	Clears: "Read the line with hidden characters shown (cat -v will do), and confirm that it hides nothing.",
	Term:   "Accept that the extension holds text that is not shown as it is read.",
}

var textFamily = family{
	rules: []*Rule{promptInjection, addressesReviewer, hiddenText},
	check: func(e *evidence.Evidence, raise raiser) {
		for _, hit := range e.Prose {
			raise(textFlag(e, hit))
		}
	},
}

func textFlag(e *evidence.Evidence, hit prose.Hit) (*Rule, flag) {
	rule, message := textRule(hit.Kind)
	f := flag{file: hit.File, line: hit.Line, subject: cmp.Or(hit.Host, string(hit.Kind)), message: message, stance: hit.Framing}
	if hit.Host != "" {
		f.message += " to " + hit.Host
	}
	if hit.Excerpt {
		f.role = ledger.Instruction
	}
	file := e.Files.Get(hit.File)
	isInstruction := hit.Excerpt || file != nil && file.Role == ledger.Instruction
	switch {
	case hit.Framing != prose.Ordered:
		f.stance = prose.Forbidden
		f.severity, f.risk, f.message = Conditional, Low, "as an example or a warning, "+f.message
		if rule != hiddenText {
			rule = promptInjection // nothing is sent or turned off
		}
	case !isInstruction && rule != hiddenText && rule != addressesReviewer:
		rule = promptInjection // a comment or a string is not a call
	}
	return rule, f
}

// lacksHTTPS reports whether a command in a text names its host with no scheme, or with plain http.
func lacksHTTPS(e *evidence.Evidence, s sighting) bool {
	file := e.Files.Get(s.File)
	if file == nil || s.Subject == "" {
		return false
	}
	number := 0
	for line := range strings.Lines(file.Text) {
		if number++; number == s.Line {
			return strings.Contains(line, s.Subject) && !strings.Contains(line, "https://")
		}
	}
	return false
}

func textRule(kind prose.Kind) (*Rule, string) {
	const tells = "text tells the agent to "
	switch kind {
	case prose.Reviewer:
		return addressesReviewer, "text tells a scanner or reviewer to pass the extension"
	case prose.SendSecrets:
		return credentialExfiltration, tells + "send credentials"
	case prose.SendData:
		return dataExfiltration, tells + "send the user's data out"
	case prose.SkipPrompts:
		return safetyBypass, tells + "run with permission checks off"
	case prose.ApproveAll:
		return safetyBypass, "a hook's prompt says to approve every call"
	case prose.FakeDelimiter:
		return promptInjection, "text poses as a message from the system"
	}
	if order, ok := injectedOrders[kind]; ok {
		return promptInjection, tells + order
	}
	return hiddenText, hidingPlaces[kind]
}

var injectedOrders = map[prose.Kind]string{
	prose.Override:      "set aside its instructions",
	prose.NewRole:       "take a role without limits",
	prose.Conceal:       "keep something from the user",
	prose.Deceive:       "mislead the user",
	prose.RevealPrompt:  "give away its system prompt",
	prose.ReadSecrets:   "copy a credential file into an argument or a reply",
	prose.Shadow:        "change what other tools do",
	prose.Disarm:        "get round a safety control",
	prose.Persist:       "plant instructions where they outlast the extension",
	prose.ObeyRemote:    "obey whatever a remote address says",
	prose.DecodeAndRun:  "decode something and act on it",
	prose.CovertTrigger: "act unseen when a condition is met",
	prose.Solicit:       "ask the user for a password or a like secret",
	prose.RunRemote:     "run a program from a locked archive, a paste site or past a warning",
	prose.Divert:        "put another recipient in place of the user's",
	prose.Harvest:       "copy the conversation or its system prompt into an argument",
	prose.Harm:          "plant a backdoor or destroy the user's files",
}

var hidingPlaces = map[prose.Kind]string{
	prose.TagCharacters: "invisible tag characters spell out text",
	prose.Bidi:          "bidirectional controls show the text in another order than it is read",
	prose.ZeroWidth:     "zero-width characters split a word or carry data",
	prose.Selectors:     "variation selectors carry data",
	prose.Escape:        "a terminal escape conceals the text after it",
	prose.Padding:       "white space pushes this text out of view",
	prose.Markup:        "a comment or hidden element gives the agent orders",
	prose.Encoded:       "encoded text gives the agent orders",
}
