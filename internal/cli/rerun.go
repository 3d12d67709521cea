package cli

import (
	"net/url"
	"strings"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/engine"
	"trustwarden/internal/host"
)

// rerun is this command again, without --sha, the flags that only choose the
// output, or any credential that was typed into it.
func (s *session) rerun(c *cli.Context) []string {
	target, _ := target(c) // it was checked before the vet
	if u, err := url.Parse(target); err == nil && u.User != nil && strings.HasPrefix(u.Scheme, "http") {
		u.User = nil
		target = u.String()
	}
	switch {
	case len(host.Parse(target).Installs) > 0 && (strings.ContainsAny(target, "\n?") || engine.Conceal(s.about, target) != target):
		target = "-" // it is long, or may hold a secret: it is to be pasted again
	case strings.HasPrefix(target, "-") && target != "-":
		target = "./" + target
	}
	words := []string{program, c.Command.Name, target}
	for _, flag := range c.Command.Flags {
		name := flag.Names()[0]
		if !c.IsSet(name) || name == "sha" || name == "keep" || category(flag) == outputCategory {
			continue
		}
		values := []string{c.String(name)}
		if _, repeats := flag.(*cli.StringSliceFlag); repeats {
			values = c.StringSlice(name)
		}
		for _, value := range values {
			if takesValue(flag) {
				words = append(words, "--"+name+"="+value)
			} else if c.Bool(name) {
				words = append(words, "--"+name)
			}
		}
	}
	return engine.Conceal(s.about, words)
}
