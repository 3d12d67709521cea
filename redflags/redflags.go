// Package redflags holds the rules. A rule reads what the earlier stages observed,
// does no I/O, and says what it saw and in what circumstances. What that weighs
// is for the policy to decide.
package redflags

import (
	"cmp"
	"slices"
	"strings"
)

var all = []*Rule{
	NoSHA, DirtyTree,
	UnreadExecutable, UnreadMedia, LinkInTree, Submodule,
	ManifestInvalid,
	HookPresent, BackgroundProcess, BinOnPath,
	SkillShell, SkillAllowedTools,
	MCPStdio, MCPRemote, MCPLocalURL,
	SafetyBypass, PermissionGrant, SettingsCommand,
	CommandSource, UnvettedDependency, UnpinnedSource,
	UnpinnedAction,
	KnownMalware, Advisory, TooNew, UnreadEntry, Unfetched, FollowedMoved,
	InstallScripts, NoLockfile, LockfileNoIntegrity, LockfileForeignSource, UnpinnedRequirement,
	HookNetwork, HookNetworkInternal, HookExfiltration, SkillShellNetwork, NetworkExternal, NetworkInternal, OutsidePin,
	CredentialExfiltration, DataExfiltration, ExfilShape, CredentialExposure, CredentialAccess,
	SuspectHost, RemoteInstructions,
	FetchPipeShell, RemoteShell, ObfuscatedExecution, UnsafeCode, Unfollowed,
	Persistence, InstallerPresent, InstallerWritesConfig, DestructiveCommand, DefenceOff, CovertCollection,
	HookUngated, UndeclaredBehaviour,
	PromptInjection, AddressesReviewer, HiddenText,
	SecretInCandidate,
	LicenceRestricts, NoLicence,
	UndisclosedHost, MisleadingDescription, DeniedHost, DeniedSource, NeedsReview, ReviewerFlag, NoVerdict, PolicyFlip, ConfirmedFail,
	UnreadChange, HistoryRewritten, LicenceChanged,
	OneReader, ScannerHit,
	LookAlike, ForeignCommit,
}

// Rules lists every rule, the most severe first and then by id.
func Rules() []Rule {
	rules := make([]Rule, len(all))
	for i, r := range all {
		rules[i] = *r
	}
	slices.SortFunc(rules, func(a, b Rule) int { return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), strings.Compare(a.ID, b.ID)) })
	return rules
}

// Lookup returns the rule with the given id, which comes from outside: a policy
// file, a saved report, a command line. Code names a rule by its variable.
func Lookup(id string) (Rule, bool) {
	for _, r := range all {
		if r.ID == id {
			return *r, true
		}
	}
	return Rule{}, false
}
