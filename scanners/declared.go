package scanners

import (
	"maps"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
)

// declared is a SARIF scanner from the user's config.toml.
func declared(s userScanner) *adapter {
	a := &adapter{
		name: s.Name, program: s.Command[0], kinds: s.Kinds, stages: anyFile,
		reads: func(f *files.File) bool {
			return isText(f) && slices.ContainsFunc(s.Reads, func(pattern string) bool {
				matches, _ := path.Match(pattern, path.Base(f.File)) // the pattern was checked when it was read
				return matches
			})
		},
		prepare: func(_ *job, text string) string {
			for _, marker := range s.Markers {
				text = strings.ReplaceAll(text, marker, strings.Repeat("x", len(marker)))
			}
			return text
		},
		command: func(j *job) (invocation, error) {
			fill := strings.NewReplacer(dirMark, j.dir(), reportMark, j.reportFile())
			var call invocation
			for _, word := range s.Command[1:] {
				call.args = append(call.args, fill.Replace(word))
			}
			return call, nil
		},
		parse: func(j *job) (findings, error) {
			found, err := parseSARIF(j.report, nil)
			found.infer = true
			return found, err
		},
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		a.env = append(a.env, name+"="+s.Env[name])
	}
	return a
}
