package reach

import (
	"cmp"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/surface"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// baseImages finds the images that the Dockerfiles of a run build on or copy from.
func baseImages(run *Run) []fact.Fact {
	var found []fact.Fact
	for _, file := range run.Reached {
		if file.Lang != syntax.Dockerfile {
			continue
		}
		eachImage(file.Text, func(line int, image string) {
			at := fact.Place{File: file.File, Line: line}
			name, _, pinned := strings.Cut(image, "@sha256:")
			if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
				name = name[:colon]
			}
			found = append(found, fact.Fact{
				Kind: fact.Fetches, Place: at, Chain: []fact.Place{run.Place, at}, Subject: image, Pinned: pinned, Detail: name + "@sha256:<digest>",
			})
		})
	}
	return found
}

// secretsGiven lists the secret inputs of a Docker Action. Its image gets them all, whether or not we can read what is in it.
func secretsGiven(entry *surface.Entry) (found []fact.Fact) {
	if !entry.Contained {
		return nil
	}
	at := fact.Place{File: entry.File, Line: entry.Line}
	for _, name := range slices.Sorted(maps.Keys(entry.Env)) {
		if text := entry.Env[name]; known.HoldsLogin(name) && (text == "" || strings.Contains(text, "${{")) {
			found = append(found, fact.Fact{Kind: fact.Reads, Place: at, Chain: []fact.Place{at}, Subject: name, Inferred: true})
		}
	}
	return found
}

// followCopied starts each script that an Action's Dockerfile copies in by name, since it may be run under another,
// and the source in each folder that it copies.
func (m *mapper) followCopied(run *Run) {
	folders := map[string]bool{}
	for _, file := range run.Reached {
		if file.Lang != syntax.Dockerfile || run.Role != ledger.Runtime {
			continue
		}
		for line := range strings.Lines(file.Text) {
			words := strings.Fields(line)
			if len(words) < 3 || !strings.EqualFold(words[0], "COPY") && !strings.EqualFold(words[0], "ADD") {
				continue
			}
			for _, word := range words[1 : len(words)-1] {
				copied := path.Join(path.Dir(file.File), strings.Trim(word, `[]",`))
				if script := m.files.Get(copied); script != nil && canRun(script) {
					m.followFile(script, nil)
				} else if !strings.Contains(line, "--from=") && !folders[copied] {
					folders[copied] = true
					m.followSourcesIn(copied)
				}
			}
		}
	}
}

// followSourcesIn starts the source of packages in a folder. All of a repository
// is copied for many reasons, so there it takes only what a build makes into one program.
func (m *mapper) followSourcesIn(folder string) {
	for i := range m.surfaces.Packages {
		p := &m.surfaces.Packages[i]
		for _, file := range m.sources.of[p] {
			if folder == "." && p.Built && p.Dir == "" || len(file.File) > len(folder) && file.File[len(folder)] == '/' && strings.HasPrefix(file.File, folder) {
				m.followFile(file, nil)
			}
		}
	}
}

// eachImage visits the images that a Dockerfile names, which its own stages are not.
func eachImage(dockerfile string, visit func(line int, image string)) {
	stages, args := map[string]bool{"scratch": true, "": true}, map[string]string{}
	name := func(line int, written string) {
		image := os.Expand(strings.Trim(written, `"'`), func(variable string) string {
			variable, fallback, _ := strings.Cut(variable, ":-")
			const longest = 512 // no image's name is longer, and an argument may be repeated
			if value := args[variable]; value != "" && len(value) < longest {
				return value
			}
			return cmp.Or(fallback, "*")
		})
		if !stages[strings.ToLower(image)] && strings.Trim(image, "0123456789") != "" {
			visit(line, image)
		}
	}
	var words []string
	number, first := 0, 0
	for line := range strings.Lines(dockerfile + "\n\n") {
		if number++; len(words) == 0 {
			first = number
		}
		text, continues := strings.CutSuffix(strings.TrimSpace(line), `\`)
		if strings.HasPrefix(text, "#") {
			continue
		}
		if words = append(words, strings.Fields(text)...); continues || len(words) == 0 {
			continue
		}
		operands := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return strings.HasPrefix(word, "--") })
		switch keyword := strings.ToUpper(words[0]); {
		case len(operands) == 0:
		case keyword == "ARG":
			if variable, value, ok := strings.Cut(operands[0], "="); ok {
				args[variable] = strings.Trim(value, `"'`)
			}
		case keyword == "FROM":
			name(first, operands[0])
			if len(operands) > 2 { // image AS stage
				stages[strings.ToLower(operands[2])] = true
			}
		case keyword == "COPY":
			for _, word := range words {
				if from, ok := strings.CutPrefix(word, "--from="); ok {
					name(first, from)
				}
			}
		}
		words = nil
	}
}
