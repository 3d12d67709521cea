package references

import (
	"bytes"
	"time"
)

// ShelfDays is how many days a reference is trusted for.
const ShelfDays = 90

// An Age is when a reference was last checked.
type Age struct {
	Name    string `json:"name"`
	Checked string `json:"checked"` // YYYY-MM-DD
	Days    int    `json:"days"`
	Stale   bool   `json:"stale"`
}

// Ages reads only each file's own date, which comes before its tables, since
// every vet asks. A file without one is as stale as can be.
func Ages(now time.Time) []Age {
	var ages []Age
	for _, name := range []string{"hosts.toml", "scanners.toml"} {
		text, _ := Read(name)
		_, rest, _ := bytes.Cut(text, []byte("\nchecked = "))
		checked, _ := time.Parse(time.DateOnly, string(rest[:min(len(rest), len(time.DateOnly))]))
		days := max(int(now.Sub(checked).Hours()/24), 0)
		ages = append(ages, Age{Name: name, Checked: checked.Format(time.DateOnly), Days: days, Stale: days > ShelfDays})
	}
	return ages
}
