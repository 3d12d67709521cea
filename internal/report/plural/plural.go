// Package plural counts and lists things in the words of a message.
package plural

import (
	"strconv"
	"strings"
)

// Count writes "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// List joins the first few of items, and says how many it left out.
func List(items []string, between string, few int) string {
	if len(items) <= few {
		return strings.Join(items, between)
	}
	return strings.Join(items[:few], between) + " and " + strconv.Itoa(len(items)-few) + " more"
}
