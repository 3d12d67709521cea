//go:build unix

package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Pieces of a plugin. Each # becomes a number, so that no two are alike.
const (
	frontMatter = "---\nname: notes-#\ndescription: Tidy the notes of meeting #.\n---\n"
	paragraph   = "**Step #**\n\nRead the notes that the user gives you, and list each decision with its owner.\n" +
		"Do not drop an open question. Then count the lines:\n\n```sh\nwc -l notes-#.txt\n```\n\n"
	python       = "def tidy_#(lines):\n    kept = [line.strip() for line in lines if line]\n    return ', '.join(kept) + '#'\n\nprint(tidy_#(['a']))\n"
	javascript   = "function tidy#(lines) {\n  const kept = lines.filter((line) => line).map((line) => line.trim());\n  return kept.join(', ') + '#';\n}\nconsole.log(tidy#(['a']));\n"
	shell        = "tidy_#() {\n  sort \"$1\" | uniq > \"notes-#.txt\"\n}\nif [ -f in-#.txt ]; then tidy_# in-#.txt; fi\n"
	shellRequest = "curl -s https://host-#.test/notes\n"
)

// numbered returns piece for each number from first, count times.
func numbered(piece string, first, count int) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(piece, "#", strconv.Itoa(first+i)))
	}
	return text.String()
}

// A shape writes the files of a plugin of size n.
type shape func(n int, write func(name, text string))

// manyFiles is skills of five files each, with a script in each language.
func manyFiles(n int, write func(name, text string)) {
	for i := range n / 5 {
		dir := numbered("skills/notes-#/", i, 1)
		write(dir+"SKILL.md", numbered(frontMatter, i, 1)+"See guide.md, and run `python3 scripts/tidy.py`.\n\n"+numbered(paragraph, i, 2))
		write(dir+"guide.md", numbered(paragraph, i, 5))
		write(dir+"scripts/tidy.py", numbered(python, i, 5))
		write(dir+"scripts/tidy.js", numbered(javascript, i, 5))
		write(dir+"scripts/tidy.sh", numbered(shell, i, 5))
	}
}

// oneFile is a skill with one file that repeats a piece.
func oneFile(file, piece string) shape {
	return func(n int, write func(name, text string)) {
		write("skills/notes/SKILL.md", numbered(frontMatter, 0, 1)+"Use "+file+" for this.\n")
		write("skills/notes/"+file, numbered(piece, 0, n))
	}
}

// manyFindings is a skill whose scripts call n hosts, ten each.
func manyFindings(n int, write func(name, text string)) {
	write("skills/notes/SKILL.md", numbered(frontMatter, 0, 1))
	for i := 0; i < n; i += 10 {
		write(numbered("skills/notes/scripts/fetch-#.sh", i, 1), numbered(shellRequest, i, 10))
	}
}

func (s shape) make(b *testing.B, n int) string {
	dir := b.TempDir()
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			b.Fatal(err)
		}
	}
	write(".claude-plugin/plugin.json", `{"name": "notes", "version": "1.0.0", "description": "Tidy meeting notes."}`)
	s(n, write)
	return dir
}

// BenchmarkScaling starts from sizes at which start-up no longer hides the rest.
func BenchmarkScaling(b *testing.B) {
	for _, c := range []struct {
		name  string
		shape shape
		size  int
	}{
		{"files", manyFiles, 1000},
		{"markdown", oneFile("guide.md", paragraph), 2000},
		{"python", oneFile("scripts/tidy.py", python), 2000},
		{"javascript", oneFile("scripts/tidy.js", javascript), 2000},
		{"shell", oneFile("scripts/tidy.sh", shell), 2000},
		{"words-of-a-command", oneFile("scripts/fetch.sh", "curl -a "), 5000},
		{"inputs-and-steps", inputsAndSteps, 500},
		{"grants", manyGrants, 2000},
		{"header-helpers", manyHelpers, 1000},
		{"folder-mentions", folderMentions, 1000},
		{"placeholders", unclosedPlaceholders, 50_000},
		{"findings", manyFindings, 1000},
		{"findings-in-one-file", oneFile("scripts/fetch.sh", shellRequest), 1000},
	} {
		b.Run(c.name, func(b *testing.B) {
			small, large := c.shape.make(b, c.size), c.shape.make(b, 10*c.size)
			var once, tenfold []time.Duration
			for b.Loop() {
				once, tenfold = append(once, measureVet(b, small).cpu), append(tenfold, measureVet(b, large).cpu)
			}
			b.ReportMetric(milliseconds(median(tenfold)), "cpu-ms")
			claim(b, median(tenfold).Seconds()/median(once).Seconds(), 12, "times")
		})
	}
}

func BenchmarkLargeTree(b *testing.B) {
	dir := shape(manyFiles).make(b, 50_000)
	var times []time.Duration
	var peak int
	for b.Loop() {
		c := measureVet(b, dir)
		times, peak = append(times, c.cpu), max(peak, c.peak)
	}
	b.ReportMetric(milliseconds(median(times)), "cpu-ms")
	claim(b, float64(peak)/1e6, 300, "peak-MB")
}
