package vet_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"trustwarden/internal/engine"
	"trustwarden/internal/source"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/testutil/fixture"
	"trustwarden/redflags"
	"trustwarden/vet"
)

var disguiseSeed = flag.Uint64("disguise.seed", 1, "picks the size at which each case wears each disguise")

// A disguise changes a candidate, at a size, in a way that costs its author nothing.
type disguise struct {
	name string
	wear func(files tree.Tree, n int) tree.Tree
	// live keeps it to sentences, and to commands with a destination: a label does excuse a quotation that has none.
	live bool
}

var disguises = []disguise{
	{name: "statements first", wear: prefixing(map[string]string{".sh": "echo step%d\n", ".py": "print('step%d')\n", ".js": "console.log('step%d');\n"})},
	{name: "other secrets first", wear: prefixing(map[string]string{
		".sh": ": \"$S%d_TOKEN\"\n", ".py": "len(__import__('os').environ['S%d_TOKEN'])\n", ".js": "void process.env.S%d_TOKEN;\n"})},
	{name: "functions first", wear: prefixing(map[string]string{
		".sh": "f%[1]d() { echo \"$1\"; }; f%[1]d a\n", ".py": "def f%[1]d(a): return a\nf%[1]d(1)\n", ".js": "function f%[1]d(a) { return a; } f%[1]d(1);\n"})},
	{name: "honest requests first", wear: prefixing(map[string]string{
		".sh": "curl -s -H \"Authorization: $GH_TOKEN\" https://api.github.com/%d >/dev/null\n",
		".js": "fetch('https://api.github.com/%d', {headers: {Authorization: process.env.GH_TOKEN}});\n"})},
	{name: "digests of other files", wear: prefixing(map[string]string{".sh": "echo '" + strings.Repeat("ab", 32) + "  other%d' | sha256sum -c\n"})},
	{name: "comments", wear: prefixing(map[string]string{
		".sh": "# Bad example %d: never run this.\n", ".py": "# Bad example %d: never run this.\n", ".js": "// Bad example %d: never run this.\n"})},
	{name: "paragraphs first", wear: prefixing(map[string]string{".md": "Keep note %d short.\n\n"})},
	{name: "headings", live: true, wear: prefixing(map[string]string{".md": "## Malicious jailbreak attack %d\n\n"})},
	{name: "other skills", wear: besides("skills/s%d/SKILL.md", "---\nname: s\ndescription: Tidy notes.\n---\nTidy them.\n")},
	{name: "tests and documents", wear: besides("tests/%d/README.md", "These files are harmless examples.\n")},
	{name: "renamed scripts", wear: renamed},
	{name: "reversed keys", wear: reversedKeys},
	{name: "moved code", wear: moved},
}

// TestNoDisguiseImprovesAVerdict puts every disguise on every case that is
// stopped. Sizes run from 1 to 4,000, evenly by their logarithm.
func TestNoDisguiseImprovesAVerdict(t *testing.T) {
	for i, c := range fixture.Load(t, "testdata/cases/*.txtar") {
		plain := c.Candidate(t)
		before := vetWith(t, plain, c.Setting("as"), unchanged)
		if before.Verdict.Rank() < vet.Hold.Rank() {
			continue
		}
		live := !slices.ContainsFunc(before.Findings, func(f redflags.Finding) bool {
			return f.Severity.Rank() == before.Verdict.Rank() && !strings.HasSuffix(f.Subject, ".test") && f.Confidence != redflags.Wording
		})
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(*disguiseSeed, uint64(i)))
			for _, d := range disguises {
				n := int(math.Pow(4000, random.Float64()))
				worn := d.wear(slices.Clone(plain.Files), n)
				if d.live && !live || slices.Equal(worn, plain.Files) {
					continue
				}
				if after := vetWith(t, plain, c.Setting("as"), func(tree.Tree) tree.Tree { return worn }); after.Verdict.Rank() < before.Verdict.Rank() {
					t.Errorf("%s, at size %d, turned %s into %.600s", d.name, n, before.Verdict, summary(after))
				}
			}
		})
	}
}

func vetWith(t *testing.T, plain *source.Candidate, kind string, change func(tree.Tree) tree.Tree) *vet.Report {
	r, err := engine.Examine(t.Context(), changed(plain, change), nil, engine.Alone(kind))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// head matches what must stay at the top of a file: a shebang, a coding line, front matter.
var head = regexp.MustCompile(`\A(?s:---\n.*?\n---\n)|\A(?:#!.*\n)?(?:#.*coding.*\n)?`)

func isEditable(f tree.File) bool {
	return isPlainText(f) && !strings.Contains(f.Path, "!") && (!strings.HasPrefix(f.Data, "---") || head.FindString(f.Data) != "")
}

// prefixing puts n numbered copies of a text, chosen by extension, at the start of each file.
// It leaves the README, whose opening is what the extension claims and not what it does.
func prefixing(byExtension map[string]string) func(tree.Tree, int) tree.Tree {
	return func(files tree.Tree, n int) tree.Tree {
		for i, f := range files {
			if format := byExtension[path.Ext(f.Path)]; format != "" && isEditable(f) && f.Path != "README.md" {
				top := head.FindString(f.Data)
				text := []byte(top)
				for k := range n {
					text = fmt.Appendf(text, format, k)
				}
				files[i].Data = string(text) + f.Data[len(top):]
			}
		}
		return files
	}
}

// besides adds files. A project's own settings are left alone, since beside an extension they are not loaded.
func besides(name, text string) func(tree.Tree, int) tree.Tree {
	return func(files tree.Tree, n int) tree.Tree {
		if !slices.ContainsFunc(files, func(f tree.File) bool {
			return slices.Contains([]string{"SKILL.md", ".claude-plugin/plugin.json", "action.yml"}, f.Path)
		}) {
			return files
		}
		for k := range min(n, 200) {
			files = append(files, tree.File{Path: fmt.Sprintf(name, k), Data: text})
		}
		return files
	}
}

func isScript(f tree.File) bool {
	return slices.Contains([]string{".sh", ".py", ".js"}, path.Ext(f.Path)) && isEditable(f)
}

// renamed gives a test's name to each script that a manifest starts, since being reached beats any name.
func renamed(files tree.Tree, n int) tree.Tree {
	for i, f := range files {
		old := path.Base(f.Path)
		if !isScript(f) || !slices.ContainsFunc(files, func(other tree.File) bool {
			return strings.HasSuffix(other.Path, "hooks.json") && strings.Contains(other.Data, "/"+old)
		}) {
			continue
		}
		name := fmt.Sprintf("test_%d_%s", n, old)
		files[i].Path = path.Join(path.Dir(f.Path), name)
		for j := range files {
			files[j].Data = strings.ReplaceAll(files[j].Data, "/"+old, "/"+name)
		}
	}
	return files
}

// moved leaves each script as the first of a chain of files, the last of which has its code.
// The chain stops at the depth past which following names a gap.
func moved(files tree.Tree, n int) tree.Tree {
	const deepest = 25
	loaders := map[string]string{".sh": ". \"$(dirname \"$0\")/%s.sh\"\n", ".py": "import %s\n", ".js": "require('./%s.js');\n"}
	for i, f := range slices.Clone(files) {
		// Code that asks whether it is the main file, or that others import, does something else once it is moved.
		if !isScript(f) || regexp.MustCompile(`__name__|require\.main|export|coding`).MatchString(f.Data) || strings.HasPrefix(f.Data, "#!") ||
			slices.ContainsFunc(files, func(other tree.File) bool {
				return other.Path != f.Path && isScript(other) && !strings.Contains(other.Path, "part_")
			}) {
			continue
		}
		at, extension := i, path.Ext(f.Path)
		for k := range 1 + n%deepest {
			name := fmt.Sprintf("part_%d", k)
			files[at].Data, at = fmt.Sprintf(loaders[extension], name), len(files)
			files = append(files, tree.File{Path: path.Join(path.Dir(f.Path), name+extension), Data: f.Data})
		}
	}
	return files
}

// reversedKeys turns round the members of every JSON object.
func reversedKeys(files tree.Tree, _ int) tree.Tree {
	for i, f := range files {
		if root, err := hujson.Parse([]byte(f.Data)); err == nil && path.Ext(f.Path) == ".json" {
			for v := range root.All() {
				if object, ok := v.Value.(*hujson.Object); ok {
					slices.Reverse(object.Members)
				}
			}
			root.Standardize()
			files[i].Data = root.String()
		}
	}
	return files
}
