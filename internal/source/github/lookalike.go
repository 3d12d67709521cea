package github

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
)

const (
	young       = 180 * 24 * time.Hour
	fewestStars = 100 // that make a name well known
	timesBetter = 10
)

// An Original is the older, better-known repository that a young one resembles.
type Original struct {
	Repository string `json:"repository"`
	Created    string `json:"created"`
	Stars      int    `json:"stars"`
	From       string `json:"from"` // where the counts came from
}

func (l *lookup) lookAlike(ctx context.Context) error {
	if l.now.Sub(l.about.Created) > young {
		return nil
	}
	if source := l.about.Source; source != nil && l.overshadows(*source) && alike(source.Name, l.about.Name) {
		l.resembles(*source, "GitHub's record of the fork")
		return nil
	}
	var found struct {
		Items      []repository
		Incomplete bool `json:"incomplete_results"`
	}
	query := url.Values{"q": {l.about.Name + " in:name"}, "sort": {"stars"}, "per_page": {"20"}}
	if err := l.client.Get(ctx, "search/repositories?"+query.Encode(), &found); err != nil {
		return err
	}
	for _, other := range found.Items {
		if l.overshadows(other) && l.copies(other) {
			l.resembles(other, "GitHub's repository search")
			return nil
		}
	}
	if found.Incomplete {
		return errors.New("GitHub's search timed out")
	}
	return nil
}

func (l *lookup) resembles(other repository, from string) {
	l.facts.Resembles = &Original{Repository: other.FullName, Created: day(other.Created), Stars: other.Stars, From: from}
}

func (l *lookup) overshadows(other repository) bool {
	return !strings.EqualFold(other.Owner.Login, l.about.Owner.Login) && other.Created.Before(l.about.Created) &&
		other.Stars >= max(fewestStars, timesBetter*l.about.Stars)
}

// copies wants more than the name where thousands use it, as with "agent-skills".
func (l *lookup) copies(other repository) bool {
	sameWords := other.Description != "" && skeleton(other.Description) == skeleton(l.about.Description)
	return alike(other.Name, l.about.Name) && (distinctive(other.Name) || sameWords || alike(other.Owner.Login, l.about.Owner.Login))
}

func distinctive(name string) bool {
	common := strings.Fields("action actions agent agents ai awesome cc claude code codex config dotfiles extension extensions " +
		"github hooks marketplace mcp my plugin plugins server servers skill skills tool toolkit tools")
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(common, word) })
}

// skeleton is a name as a hurried eye takes it in.
func skeleton(name string) string {
	return strings.NewReplacer("-", "", "_", "", ".", "", " ", "", "0", "o", "1", "l", "i", "l", "rn", "m", "vv", "w").Replace(strings.ToLower(name))
}

// alike allows one slip in a name that is long enough to hide it.
func alike(a, b string) bool {
	const shortest = 6
	a, b = skeleton(a), skeleton(b)
	if min(len(a), len(b)) < shortest {
		return a == b
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return max(len(a), len(b)) <= 1 || swapped
}
