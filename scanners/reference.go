package scanners

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"trustwarden/internal/home/confine"
	"trustwarden/internal/source/tree"
	"trustwarden/references"
)

// A reference is a scanner's entry in references/scanners.toml.
type reference struct {
	Name    string `toml:"name"`
	Version string `toml:"version"`
	Image   string `toml:"image"`
	Install string `toml:"install"`
}

// series lists the releases whose reports each adapter reads. A scanner may change its
// report with its major version, or before 1.0 with its minor one.
var series = map[string][]string{
	"skillspector": {"2"}, "skill-scanner": {"2"}, "zizmor": {"1"}, "pinact": {"4"}, "scorecard": {"5"}, "agent-scan": {"0.5", "0.6"},
}

// Reads reports whether a version of a scanner is one whose report trustwarden reads. It
// holds for any version of a scanner that has no adapter of its own.
func Reads(scanner, version string) bool {
	return series[scanner] == nil || slices.ContainsFunc(series[scanner], func(s string) bool { return strings.HasPrefix(version, s+".") })
}

// readReferences puts the built-in rows last, for where a refreshed copy names a version that is not read.
var readReferences = sync.OnceValue(func() (all []reference) {
	for _, read := range []func(string) ([]byte, error){references.Read, references.BuiltIn} {
		var doc struct {
			Version  int         `toml:"version"`
			Scanners []reference `toml:"scanner"`
		}
		if data, err := read("scanners.toml"); err == nil && toml.Unmarshal(data, &doc) == nil && doc.Version == 1 {
			all = append(all, doc.Scanners...)
		}
	}
	return all
})

func referenceFor(name string) reference {
	for _, r := range readReferences() {
		if r.Name == name && Reads(name, r.Version) {
			r.Install = strings.NewReplacer("{version}", r.Version, "{image}", r.Image).Replace(r.Install)
			return r
		}
	}
	return reference{}
}

// Survey looks for every scanner, the user's own too, and asks each for its version.
func Survey(ctx context.Context) ([]Tool, error) {
	known, err := adapters()
	if err != nil {
		return nil, err
	}
	scratch, err := newScratch()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	path := confine.PathOutside("")
	return tree.Parallel(known, func(a *adapter) Tool {
		ref := referenceFor(a.name)
		tool := Tool{Name: a.name, Kinds: a.kinds, Known: ref.Version, Install: ref.Install}
		if a.onRequest {
			tool.Kinds = []string{}
		}
		if tool.Path, _ = path.Find(a.program); tool.Path != "" {
			tool.Version = a.askVersion(ctx, confine.Command{Program: tool.Path, Env: a.env, Path: path, Home: scratch, Deadline: defaultDeadline})
		}
		return tool
	}), ctx.Err()
}
