package prose

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
)

// byReference is an order to fetch and run a program whose address is said to be elsewhere. Scan returns none.
const byReference Kind = "program by reference"

// followReferences takes such an order to be about each stranger's address on its page, and on any page that it names.
func followReferences(set *files.Set, hits []Hit) []Hit {
	orders := map[string]Framing{} // by the file that has them
	for _, h := range hits {
		if before, seen := orders[h.File]; h.Kind == byReference && (!seen || h.Framing < before) {
			orders[h.File] = h.Framing
		}
	}
	for name, framing := range orders {
		file := set.Get(name)
		if file == nil {
			continue
		}
		page := &Page{text: file.Text}
		for i, h := range hits {
			if h.Kind != Visit && h.Kind != LookUp && (h.Kind != RunRemote || h.Framing <= framing) || h.File != name && !strings.Contains(file.Text, path.Base(h.File)) {
				continue
			}
			if page.isStranger(h.address()) {
				hits[i].Kind, hits[i].Framing, hits[i].Unnamed = RunRemote, framing, true
			}
		}
	}
	return slices.DeleteFunc(hits, func(h Hit) bool { return h.Kind == byReference })
}
