package gate

import (
	"errors"
	"fmt"

	"trustwarden/internal/files/secret"
	"trustwarden/internal/gate/manifest"
	"trustwarden/internal/home"
	"trustwarden/internal/source/tree"
)

// revert takes each failing pin that the change brings out of the checkout's
// manifests again, and returns a line on each.
func (c *comparison) revert(results []Result) []string {
	lines := []string{}
	for _, r := range results {
		if r.Passes {
			continue
		}
		for _, e := range append([]manifest.Entry{r.change.Entry}, r.change.Also...) {
			did, err := c.revertEntry(e, r.Moved)
			if err != nil {
				lines = append(lines, fmt.Sprintf("left %s in %s: %v", r.Name, secret.ByFormat(e.File), err))
			} else {
				lines = append(lines, fmt.Sprintf("%s %s in %s", did, r.Name, secret.ByFormat(e.File)))
			}
		}
	}
	return lines
}

func (c *comparison) revertEntry(e manifest.Entry, moved bool) (did string, err error) {
	if !moved {
		return "", errors.New("this change does not touch it")
	}
	file := c.onDisk(e.File)
	if err := c.checkWritable(file); err != nil {
		return "", err
	}
	text, err := home.ReadRegular(file, tree.MaxParsed)
	if err != nil {
		return "", err
	}
	old, _ := c.fork.Text(e.File) // if the manifest is new, so is the entry
	if text, did, err = manifest.Revert(text, old, e); err != nil {
		return "", err
	}
	return did, home.Write(file, []byte(text))
}
