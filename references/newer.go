package references

import (
	"slices"
	"time"

	"github.com/BurntSushi/toml"

	"trustwarden/internal/files/data"
	"trustwarden/internal/home"
)

// A dated is what a refreshed copy is checked for.
type dated struct {
	Version  int
	Checked  time.Time
	Controls []struct{ Key, URL, Phrase string } `toml:"control"`
	Dropped  []struct{ Key string }
	Scanners []struct{ Name, Version, Install string } `toml:"scanner"`
}

// refreshed returns the copy that "trustwarden refresh" left in the user's
// config folder, if that is whole and no older than the built-in one.
func refreshed(name string, builtIn []byte) ([]byte, bool) {
	if name != "hosts.toml" && name != "scanners.toml" {
		return nil, false
	}
	path, err := home.Config("references", name)
	if err != nil {
		return nil, false
	}
	text, err := home.ReadRegular(path, 1<<20)
	if err != nil {
		return nil, false
	}
	var ours, theirs dated
	if _, err := data.Parse(data.TOML, text); err != nil {
		return nil, false
	}
	if toml.Unmarshal(builtIn, &ours) != nil || toml.Unmarshal([]byte(text), &theirs) != nil {
		return nil, false
	}
	// A copy from an older release may lack a row that this one needs.
	rows := theirs.rows()
	whole := !slices.ContainsFunc(ours.rows(), func(row string) bool { return !slices.Contains(rows, row) })
	return []byte(text), whole && theirs.Version == ours.Version && !theirs.Checked.Before(ours.Checked)
}

// rows names those that have all their fields.
func (d dated) rows() (names []string) {
	for _, c := range d.Controls {
		if c.URL != "" && c.Phrase != "" {
			names = append(names, c.Key)
		}
	}
	for _, c := range d.Dropped {
		names = append(names, c.Key)
	}
	for _, s := range d.Scanners {
		if s.Version != "" && s.Install != "" {
			names = append(names, s.Name)
		}
	}
	return names
}
