package record

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"trustwarden/internal/host"
	"trustwarden/internal/policy"
	"trustwarden/ledger"
	"trustwarden/redflags"
	"trustwarden/vet"
)

// A Reading is why one held finding falls, for as long as its evidence stays the same.
type Reading struct {
	Finding  string      `toml:"finding"`
	File     string      `toml:"file,omitempty"`
	Role     ledger.Role `toml:"role,omitempty"`
	Evidence string      `toml:"evidence"`
	Reason   string      `toml:"reason"`
	Date     string      `toml:"date,omitempty"`
	Signature
}

// A Signature says who gave a reading, by their own word, and the last day on which it counts. Both are optional.
type Signature struct {
	By      string `toml:"by,omitempty"`
	Expires string `toml:"expires,omitempty"`
}

func day(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// Expired reports whether the reading's last day has passed.
func (s Signature) Expired(now time.Time) bool { return s.Expires != "" && s.Expires < day(now) }

// Expired reports whether one of e's readings has, so that its verdict may no longer stand.
func (e *Entry) Expired(now time.Time) bool {
	return slices.ContainsFunc(e.Readings, func(r Reading) bool { return r.Expired(now) })
}

// Lapse says why a reading that [File.Apply] returned no longer counts.
func (r Reading) Lapse() string {
	if r.Expired(time.Now()) {
		return "the reading of " + r.Finding + " expired on " + r.Expires
	}
	return "the reading of " + r.Finding + " has lapsed: " + cmp.Or(r.File, "its evidence") + " has changed since " + r.Date
}

// Apply lowers each hold of r that has a recorded reading with the same
// evidence, and settles r. It returns the readings that have lapsed.
func (f *File) Apply(r *vet.Report) (lapsed []Reading) {
	made, lapsed := f.Lower(f.For(r), r.Findings, r.Coverage, r.SHA, r.Origin.Entry)
	r.Readings = append(r.Readings, made...)
	r.Settle()
	return lapsed
}

// For returns the entry whose readings apply to r, or nil. The gate of 0.1 filed a plugin's under
// its name in a marketplace.json alone, so those count only at the very commit that was read.
// What is installed may have the very files of an entry for its origin.
func (f *File) For(r *vet.Report) *Entry {
	if e := f.Find(r.Origin); e != nil {
		return e
	}
	if e := f.InCatalogue(r.Origin.Plugin); e != nil && e.Commit == r.SHA {
		return e
	}
	if !strings.HasPrefix(r.Origin.URL, host.InstalledPrefix) || len(f.Entries) == 0 {
		return nil
	}
	read := f.entryFor(r, "")
	return f.first(func(e *Entry) bool { return len(e.Readings) > 0 && e.hasFilesOf(read) })
}

// WithTree returns an entry that has readings of the very files of a git tree, or nil.
func (f *File) WithTree(tree string) *Entry {
	return f.first(func(e *Entry) bool { return len(e.Readings) > 0 && e.Tree == tree && tree != "" })
}

// InCatalogue returns the entry that is filed under a plugin's name in a marketplace.json, or nil.
func (f *File) InCatalogue(plugin string) *Entry {
	return f.first(func(e *Entry) bool { return e.IsOurs() && strings.HasSuffix(e.Path, "marketplace.json#"+plugin) })
}

// Lower applies the readings of f's entry e, which may be nil, to the findings at a pin,
// which a marketplace's entry may declare. rows give the roles of their files.
func (f *File) Lower(e *Entry, findings []redflags.Finding, rows []ledger.Row, pin, declares string) (made []policy.Reading, lapsed []Reading) {
	if e == nil {
		return nil, nil
	}
	// What was harmless in a test may not be once a hook runs it. But where nothing
	// has moved, a heavier role is only a later release's view of the same bytes.
	moved, now := pin == "" || pin != e.Commit || declares != e.Declares, time.Now()
	recorded := map[string][]Reading{}
	for _, reading := range e.Readings {
		recorded[reading.Finding] = append(recorded[reading.Finding], reading)
	}
	for i := range findings {
		held := &findings[i]
		if !policy.Readable(*held) {
			continue
		}
		at := slices.IndexFunc(recorded[held.ID], func(r Reading) bool {
			return r.Evidence == held.Evidence && (!moved || !policy.RoleIn(rows, held.File).Outweighs(r.Role)) && strings.TrimSpace(r.Reason) != "" && !r.Expired(now)
		})
		if at < 0 {
			lapsed = append(lapsed, recorded[held.ID]...)
			continue
		}
		given := recorded[held.ID][at]
		reading := policy.Lower(held, rows, given.Reason, policy.ByRecord)
		reading.Who, reading.Expires, reading.Import = given.By, given.Expires, f.imported
		made = append(made, reading)
	}
	return made, lapsed
}

// readingsOf returns the readings that our own people made in r: new ones with their
// signature, the rest as they were first recorded. If the pin stays, so do the older
// ones. An imported reading is left out, or it would go a second hop from here.
func readingsOf(r *vet.Report, older []Reading, pinStays bool, date string, signed Signature) []Reading {
	type key struct{ finding, evidence string }
	before, evidence := map[key]Reading{}, map[string]string{}
	for _, old := range older {
		before[key{old.Finding, old.Evidence}] = old
	}
	for _, f := range r.Findings {
		evidence[f.ID] = f.Evidence
	}
	var list []Reading
	for _, made := range r.Readings {
		k := key{made.Finding, evidence[made.Finding]}
		if made.By == policy.Automatic || made.Import != "" || k.evidence == "" {
			continue
		}
		reading := Reading{Finding: k.finding, File: made.File, Role: made.Role, Evidence: k.evidence, Reason: made.Reason, Date: date, Signature: signed}
		if made.By == policy.ByRecord { // it may come from another entry
			reading.Signature = Signature{made.Who, made.Expires}
		}
		// Running the same command again changes nothing, unless it renews the reading.
		if old := before[k]; old.Reason == made.Reason && (made.By == policy.ByRecord || old.Expires == signed.Expires) {
			reading.Date, reading.Signature = old.Date, old.Signature
		}
		delete(before, k)
		list = append(list, reading)
	}
	return append(list, slices.DeleteFunc(slices.Clone(older), func(old Reading) bool {
		_, unused := before[key{old.Finding, old.Evidence}]
		return !pinStays || !unused
	})...)
}

// sign has each reading that the user gave in r name its giver and its last day as e does.
func (e *Entry) sign(r *vet.Report) {
	evidence, signed := map[string]string{}, map[string]Signature{}
	for _, f := range r.Findings {
		evidence[f.ID] = f.Evidence
	}
	for _, kept := range e.Readings {
		if kept.Evidence == evidence[kept.Finding] {
			signed[kept.Finding] = kept.Signature
		}
	}
	for i := range r.Readings {
		if given := &r.Readings[i]; given.By == policy.ByUser {
			given.Who, given.Expires = signed[given.Finding].By, signed[given.Finding].Expires
		}
	}
}
