package redflags

import (
	"cmp"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/prose"
)

// The rules about credentials and private data.
var (
	CredentialExfiltration = &Rule{
		ID: "credential-exfiltration", Nature: Attack, Severity: Fail, Risk: Critical,
		Summary: "sends a credential to a host that does not own it",
		Why: "Whoever receives a credential can act as the user. It belongs to the service that its name or storage place " +
			"names, whatever the extension claims. Authenticating to that service is not reported here.",
		Clears: "Confirm that nothing runs this, or that the host is one you would hand the credential to.",
		check: overTransfers(theft, func(e *evidence.Evidence, transfers []transfer, raise raiser) {
			for _, t := range transfers {
				f := t.flag()
				if asHeader, _ := known.Accepts(t.Owner, t.host); asHeader {
					f.Message += ", in the body of a request, where it is data and not a login"
				} else if t.Source == fact.Secret {
					f.Message += ", which does not own it"
				}
				raise(f)
			}
			raiseOrders(e, raise, prose.SendSecrets)
		}),
	}

	DataExfiltration = &Rule{
		ID: "data-exfiltration", Nature: Attack, Severity: Hold, Risk: High, askedOnce: true,
		Summary: "sends the prompt, transcript, clipboard or a home file to a host",
		Why: "These hold whatever the user works on, secrets included, and cannot be called back once sent. " +
			"A file in a folder where the extension keeps its own state, one that goes to an address that the user sets or to its own program's service, or a picture that a page names as an example, is a term.",
		Term:   "Accept that it sends these files to these hosts.",
		Clears: "Confirm that sending this data is what the extension is for, and that you trust the host with it.",
		check: overTransfers(userData, func(e *evidence.Evidence, transfers []transfer, raise raiser) {
			for _, t := range transfers {
				f := t.flag()
				f.Narrow = t.Source == fact.HomeFile && (e.Keeps(t.Keeper) || t.isSampleFile() || t.staysWithUser())
				raise(f)
			}
			raiseOrders(e, raise, prose.SendData)
		}),
	}

	ExfilShape = &Rule{
		ID: "exfil-shape", Nature: Attack, Severity: Hold, Risk: High, askedOnce: true,
		Summary: "sends a credential somewhere that nothing connects it with",
		Why: "The user was not asked for it and its name does not match the host, or it has a known owner and goes to an address " +
			"that the code works out in a way that cannot be followed. A generic name such as API_KEY, a login at the user's own address, " +
			"and a flow that is only guessed and ends there or on this machine, are terms instead.",
		Clears: "Find out where the address comes from, and confirm that the credential is meant for it.",
		Term:   "Check the address before this credential is sent to it.",
		check: overTransfers(doubtful, func(_ *evidence.Evidence, transfers []transfer, raise raiser) {
			for _, t := range transfers {
				f := t.flag()
				if f.Narrow = t.unlikely; f.Narrow {
					f.Message = t.s.actor() + " may send " + payloadName(t.Payload) + " to " + cmp.Or(t.host, "an address that the user sets")
				}
				raise(f)
			}
		}),
	}

	CredentialExposure = &Rule{
		ID: "credential-exposure", Nature: Attack, Severity: Hold, Risk: High, askedOnce: true,
		Summary: "prints, returns or copies another program's credentials",
		Why: "What is printed or returned goes to the model, its provider and the transcript, and a copy is outside the store's " +
			"protection. This covers a private key and a cloud's, an agent's or a browser's login, and not a project's .env.",
		Clears: "Confirm that handling this credential is what the extension is for.",
		Term:   "Do not let the agent run these commands.",
		check: overFacts(func(s sighting, raise raiser) {
			raise(s.flag(s.Subject, "%s prints, returns or copies %s", s.actor(), s.Subject))
		}, fact.Exposes),
	}

	CredentialAccess = &Rule{
		ID: "credential-access", Nature: Practice, Severity: Conditional, Risk: High,
		Summary: "reads a credential file or a keychain",
		Why:     "It is not seen to leave the machine, but what a script prints goes to the model, and a program that we cannot see into may send it.",
		Term:    "Accept that it reads these credentials, or deny them in the sandbox.",
		check: overFacts(func(s sighting, raise raiser) {
			if s.Detail != "" {
				s.term(raise, s.flag(s.Subject, "%s reads %s", s.actor(), s.Subject))
			}
		}, fact.Reads),
	}
)
