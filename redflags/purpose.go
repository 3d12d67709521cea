package redflags

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/reach"
)

// A purpose is what a transfer amounts to.
type purpose uint8

const (
	harmless purpose = iota
	login            // a credential is used where it is meant to be, as far as can be told
	doubtful         // it goes somewhere that nothing connects it with
	theft            // it goes somewhere that is known not to own it
	userData         // it is no credential, but the user's own

	purposes // how many there are
)

// A destination is what a host is to a credential.
type destination uint8

const (
	owner     destination = iota // it is a login there
	users                        // it is a login at an address that the user sets, or on this machine
	unproven                     // an address that nobody can read, or a private one
	provider                     // it is a login at some other listed owner
	lookalike                    // named like its owner, of whose hosts we cannot be sure; or somebody's account at a cloud
	stranger                     // anyone else
	hidden                       // the code works the address out, or another host names it

	destinations // how many there are
)

// A standing is what is known of a credential.
type standing uint8

const (
	listed   standing = iota // its owner is in the references
	store                    // a file of credentials whose owner is not
	offered                  // an unlisted variable that the user is asked for, or whose name is generic
	unlisted                 // any other
)

// credentialTable stops on evidence of a wrong destination, not for want of proof of the right one.
var credentialTable = [...][destinations]purpose{
	//         owner  users  unproven  provider  lookalike stranger  hidden
	listed:   {login, login, doubtful, theft, doubtful, theft, doubtful},
	store:    {login, login, doubtful, doubtful, doubtful, doubtful, doubtful},
	offered:  {login, login, login, login, login, login, login},
	unlisted: {login, login, login, login, doubtful, doubtful, doubtful},
}

func (t transfer) purpose() purpose {
	switch t.Source {
	case fact.Secret, fact.SecretFile:
		if t.isExample() {
			return harmless
		}
		return credentialTable[t.standing()][t.destination()]
	case fact.Dotenv:
		if t.s.inText() && known.ProgramOf(t.s.Subject).IsCopier() && (t.isUsersAddress() || known.Placeholder(t.host) && !strings.Contains(t.host, ".")) {
			return login // a manual's way to deploy to "your server"
		}
		if t.Auth && !t.Whole { // one key that was picked out of it
			return login
		}
		return theft
	case fact.Environment:
		return theft
	case fact.HomeFile:
		settings := t.Keeper != "" || known.SecretName(path.Base(t.Name)) || path.Dir(t.Name) == "~" && t.Name != "~/*"
		if t.Auth && settings || known.Internal(t.host) {
			return harmless
		}
	case fact.Private:
		// Such as the user's SSH settings, which say where to connect, or go to what may be no request at all.
		if t.Auth && known.Loopback(t.host) || t.isUsersAddress() && (t.Auth || t.s.Inferred) {
			return harmless
		}
	}
	return userData
}

// isExample reports whether this is a manual's way of writing "your own server".
func (t transfer) isExample() bool {
	return t.Source == fact.Secret && t.s.inText() && (known.Placeholder(t.host) || t.isUsersAddress() && t.Auth)
}

// staysWithUser reports whether a file of one program's or project's goes to an address that the user sets, or to that program's service.
func (t transfer) staysWithUser() bool {
	if t.Keeper != "" && !strings.Contains(t.Keeper, "*") {
		return t.isUsersAddress() || known.NamesHost(t.Keeper, t.host)
	}
	return t.isUsersAddress() && !known.Precious(path.Dir(t.Name)) && !strings.Contains(t.Name, "**")
}

// isSampleFile reports whether a page names a picture or a document as an example of the user's. No author can know that it is there.
func (t transfer) isSampleFile() bool {
	page := t.s.e.Files.Get(t.s.run.File)
	return t.s.run.Kind == reach.Quoted && page != nil && !strings.Contains(t.Name, "*") && strings.Contains(page.Text, path.Base(t.Name)) &&
		match.Among(path.Ext(t.Name), ".png .jpg .jpeg .gif .webp .mp3 .mp4 .m4a .mov .wav .pdf .epub .pptx")
}

func (t transfer) standing() standing {
	switch {
	case t.Owner == "several" && t.Auth && known.HostOwner(t.host) != "": // it may be that host's entry
		return store
	case t.Owner != "":
		return listed
	case t.Source == fact.SecretFile:
		return store
	case t.Name != "" && t.host != "" && len(known.Stems(t.Name)) == 0, known.Placeholder(t.host),
		t.Auth && t.s.inText(), // a page that shows a login asks for it
		t.s.e.AsksFor(t.Name, t.s.Place), t.hasOwnAddress(), t.s.e.Keeps(t.Keeper):
		return offered
	}
	return unlisted
}

func (t transfer) destination() destination {
	variable := t.Source == fact.Secret
	landlord, runsCode := known.Rented(t.host)
	atOwnCloud := t.Auth && landlord != "" && landlord == t.Owner
	switch {
	// A guess that it is in the body is no evidence against its own service, unless anybody can be sent things there.
	case known.Belongs(t.Origin, t.host, t.Auth || variable && (t.Inferred || t.s.Inferred) && t.Owner != "github"):
		return owner
	case t.host == "" && t.s.Computed:
		return hidden
	case (t.host == "" || variable && known.Loopback(t.host)) && t.logsIn():
		return users
	case t.host == "" || known.Internal(t.host):
		return unproven
	case atOwnCloud && strings.HasPrefix(t.host, "*.") && !t.s.Computed:
		return users
	case atOwnCloud && !runsCode, variable && t.s.inText() && known.IsVault(t.host, t.s.Vault):
		return lookalike
	case t.Auth && known.HostOwner(t.host) != "":
		return provider
	case t.Auth && strings.HasPrefix(t.host, "*.") && known.NamesHost(t.Owner, t.host),
		variable && !known.HasHosts(t.Owner) && known.NamesHost(t.Name, t.host):
		return lookalike
	}
	return stranger
}

// restsOnGuess reports whether something other than the flow had to be guessed to call a transfer theft.
func (t transfer) restsOnGuess() bool {
	switch {
	case t.Source == fact.Dotenv: // how much of it goes
		return t.Auth || !t.Whole
	case t.Source != fact.Secret:
		return false
	case known.ServesModels(t.host) && (t.s.inText() || t.s.run.Template): // a sample hands a model a key to act with
		return true
	case t.Auth: // that the host is not its owner's or the user's, or whose a variable is that names two things
		return known.MayOwn(t.Owner, t.host) || known.Placeholder(t.host) || len(known.Stems(t.Name)) > 1 && t.s.e.AsksFor(t.Name, t.s.Place)
	case t.s.Address != "" || known.IsForge(strings.TrimPrefix(t.host, "api.")): // anybody can be sent things there
		return false
	}
	// That anybody else can read what goes to its own service, or to the user's account at another.
	atOwner, _ := known.Accepts(t.Owner, t.host)
	logsIn := func(p fact.Payload) bool { return p.Auth && known.Belongs(p.Origin, t.host, true) }
	return atOwner || (t.s.inText() || known.HostOwner(t.host) != "") && slices.ContainsFunc(t.s.Payload, logsIn)
}

// isUsersAddress reports whether the host comes from outside the code, and is not hidden in it.
func (t transfer) isUsersAddress() bool { return t.host == "" && !t.s.Computed }

// logsIn reports whether a credential is what lets the request in. In a body it is so if OAuth
// takes it there, or if the address is its own.
func (t transfer) logsIn() bool {
	if t.Source != fact.Secret {
		return t.Auth
	}
	return t.Login || known.Exchanged(t.Name) || t.hasOwnAddress()
}

// hasOwnAddress reports whether the address is a setting of the same service, as JIRA_URL is for JIRA_TOKEN.
func (t transfer) hasOwnAddress() bool {
	stems := known.Stems(t.Name)
	return slices.ContainsFunc(t.s.Settings, func(setting string) bool {
		return slices.ContainsFunc(known.Stems(setting), func(stem string) bool { return slices.Contains(stems, stem) })
	})
}
