package scanners

import (
	"context"
	"os"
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

var readReferences = sync.OnceValue(func() []reference {
	var doc struct {
		Version  int         `toml:"version"`
		Scanners []reference `toml:"scanner"`
	}
	data, err := references.Read("scanners.toml")
	if err != nil || toml.Unmarshal(data, &doc) != nil || doc.Version != 1 {
		return nil
	}
	return doc.Scanners
})

func referenceFor(name string) reference {
	for _, r := range readReferences() {
		if r.Name == name {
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
