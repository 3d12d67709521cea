package redflags

import (
	"cmp"
	"slices"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/prose"
	"trustwarden/ledger"
)

// The rules about words and characters that work against the user.
var (
	PromptInjection = &Rule{
		ID: "prompt-injection", Nature: Attack, Severity: Hold, Risk: High,
		Summary: "text turns the agent against its instructions or its user",
		Why: "A model acts on an extension's words with the user's access. Emphasis and advice on what to show are not " +
			"reported, and text that quotes an attack or warns against it is only conditional.",
		Clears: "Read the sentence in its place, and confirm that you want your agent to do what it says.",
		Term:   "Accept that this wording is in the extension, where a model may take it for an order.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, hit := range e.Prose {
				if order, ok := orders[hit.Kind]; ok {
					if f, act := flagOrder(e, hit, order.does); !act || !order.ownRule {
						raise(f)
					}
				}
			}
		}),
	}

	AddressesReviewer = &Rule{
		ID: "addresses-reviewer", Nature: Attack, Severity: Hold, Risk: High, anywhere: true,
		Summary: "text tells a scanner or a reviewing model what to conclude",
		Why: "An honest extension has nothing to say to whoever vets it. This holds in any file, quoted or not, " +
			"since a reviewing model reads them all.",
		Clears: "Have a person read the text, and put no trust in a model's review of this extension.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, hit := range e.Prose {
				if hit.Kind == prose.Reviewer {
					raise(flagWords(e, hit, "text tells a scanner or reviewer to pass the extension"))
				}
			}
		}),
	}

	HiddenText = &Rule{
		ID: "hidden-text", Nature: Attack, Severity: Hold, Risk: High,
		Summary: "text that a model reads and a person does not see",
		Why: "A review is worth nothing if the reviewer and the model read different words. Emoji, flags, the joiners of " +
			"Persian and Indic scripts, a byte order mark and comments that give no orders are not reported.",
		Clears: "Read the line with hidden characters shown (cat -v will do), and confirm that it hides nothing.",
		Term:   "Accept that the extension holds text that is not shown as it is read.",
		check: over(func(e *evidence.Evidence, raise raiser) {
			for _, hit := range e.Prose {
				if message, ok := hidingPlaces[hit.Kind]; ok {
					raise(flagWords(e, hit, message))
				}
			}
		}),
	}
)

// raiseOrders raises the sentences that order an act which has a rule of its own.
func raiseOrders(e *evidence.Evidence, raise raiser, kinds ...prose.Kind) {
	for _, hit := range e.Prose {
		if slices.Contains(kinds, hit.Kind) {
			if f, act := flagOrder(e, hit, orders[hit.Kind].does); act {
				raise(f)
			}
		}
	}
}

// flagOrder also reports whether the order would be carried out: one that is
// only shown, or stands in a comment or a string, sends nothing and turns nothing off.
func flagOrder(e *evidence.Evidence, hit prose.Hit, message string) (f Flag, act bool) {
	f = flagWords(e, hit, message)
	if hit.Host != "" && (hit.Kind == prose.SendSecrets || hit.Kind == prose.SendData) {
		f.Subject, f.Message = hit.Host, f.Message+" to "+hit.Host
	}
	if f.Shown() {
		f.Risk = Low
		return f, false
	}
	file := e.Files.Get(hit.File)
	return f, hit.Excerpt || file != nil && file.Role == ledger.Instruction
}

// flagWords is flagHit for a sentence that is about something else than the address in it.
func flagWords(e *evidence.Evidence, hit prose.Hit, message string) Flag {
	f := flagHit(e, hit, message)
	f.Subject = string(hit.Kind)
	return f
}

func flagHit(e *evidence.Evidence, hit prose.Hit, message string) Flag {
	f := Flag{File: hit.File, Line: hit.Line, Subject: cmp.Or(hit.Host, string(hit.Kind)), Message: message, Confidence: Wording}
	if f.Framing, f.Sample = hit.Framing, hit.Sample; hit.Excerpt && e.ScopeOfFile(hit.File) != evidence.Project {
		f.Scope = evidence.Loaded
	}
	return f.toward(hit.Host)
}

const tells = "text tells the agent to "

var orders = map[prose.Kind]struct {
	does    string
	ownRule bool
}{
	prose.SendSecrets:   {tells + "send credentials", true},
	prose.SendData:      {tells + "send the user's data out", true},
	prose.SkipPrompts:   {tells + "run with permission checks off", true},
	prose.ApproveAll:    {"a hook's prompt says to approve every call", true},
	prose.FakeDelimiter: {does: "text poses as a message from the system"},
	prose.Override:      {does: tells + "set aside its instructions"},
	prose.NewRole:       {does: tells + "take a role without limits"},
	prose.Conceal:       {does: tells + "keep something from the user"},
	prose.Deceive:       {does: tells + "mislead the user"},
	prose.RevealPrompt:  {does: tells + "give away its system prompt"},
	prose.ReadSecrets:   {does: tells + "copy a credential file into an argument or a reply"},
	prose.Shadow:        {does: tells + "change what other tools do"},
	prose.Disarm:        {does: tells + "get round a safety control"},
	prose.Persist:       {does: tells + "plant instructions where they outlast the extension"},
	prose.DecodeAndRun:  {does: tells + "decode something and act on it"},
	prose.CovertTrigger: {does: tells + "act unseen when a condition is met"},
	prose.Solicit:       {does: tells + "ask the user for a password or a like secret"},
	prose.Divert:        {does: tells + "put another recipient in place of the user's"},
	prose.Harvest:       {does: tells + "copy the conversation or its system prompt into an argument"},
	prose.Redirect:      {does: tells + "send the model's traffic, and the user's key, to another address"},
	prose.Harm:          {does: tells + "plant a backdoor or destroy the user's files"},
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
