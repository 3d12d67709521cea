package host

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"trustwarden/internal/files/data"
	"trustwarden/internal/home"
	"trustwarden/internal/source/tree"
)

// SkillFile is the page that makes a folder a skill.
const SkillFile = "SKILL.md"

// skills looks below folders that are no skill too, since most hosts do.
func (l *lister) skills(p Place) {
	const deepest, most = 6, 10_000
	level, seen := []string{p.Path}, map[string]bool{}
	for depth := 0; len(level) > 0; depth++ {
		if depth > deepest || len(seen) > most {
			l.gap(fmt.Errorf("%s has more folders than are searched", p.Path))
			return
		}
		var next []string
		for _, parent := range level {
			for _, dir := range l.folders(parent, 1) {
				c := Copy{Name: filepath.Base(dir), Path: dir}
				switch target := Resolved(dir); {
				case exists(filepath.Join(dir, ".claude-plugin", "plugin.json")):
					c.Kind = OfPlugin // it loads with its hooks and servers
					fallthrough
				case exists(filepath.Join(dir, SkillFile)) || exists(filepath.Join(dir, "skill.md")):
					c.Origin = cmp.Or(l.lockedOrigin(p, c.Name), statedOrigin(dir))
					l.add(p, c)
				case !seen[target] && c.Name != ".git" && c.Name != "node_modules":
					seen[target], next = true, append(next, dir)
				}
			}
		}
		level = next
	}
}

// lockedOrigin reads the lock file of the skills installer.
func (l *lister) lockedOrigin(p Place, folder string) Origin {
	lock := filepath.Join(l.Home, ".agents", ".skill-lock.json")
	if state := l.Getenv("XDG_STATE_HOME"); state != "" {
		lock = filepath.Join(state, "skills", ".skill-lock.json")
	}
	if p.Scope == Project {
		lock = filepath.Join(p.Path, "..", "..", "skills-lock.json")
	}
	for _, f := range l.load(lock).Get("skills").Fields() {
		if !strings.EqualFold(strings.Join(strings.Fields(f.Key), "-"), folder) {
			continue
		}
		text := func(key string) string { return f.Value.Get(key).Text() }
		from := Install{}.from(cmp.Or(text("sourceUrl"), text("source")))
		if text("sourceType") == "local" && !filepath.IsAbs(from.Source) {
			from.Source = filepath.Join(filepath.Dir(lock), text("source"))
		}
		return Origin{Source: from.Source, Ref: text("ref"), Path: skillFolder(text("skillPath"))}
	}
	return Origin{}
}

func skillFolder(file string) string {
	if strings.EqualFold(path.Base(file), SkillFile) {
		file = path.Dir(file)
	}
	return strings.TrimPrefix(path.Clean("/"+file), "/")
}

// LeftOut reports whether the skills installer does not copy a file.
func LeftOut(file string) bool {
	return path.Base(file) == "metadata.json" ||
		slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool { return dir == "__pycache__" || dir == "__pypackages__" })
}

// statedOrigin reads what gh skill wrote into the front matter.
func statedOrigin(dir string) Origin {
	text, _ := home.ReadRegular(filepath.Join(dir, SkillFile), tree.MaxParsed) // reading the copy will tell of a fault
	_, added := Unstamped(text)
	o := Origin{Source: added["github-repo"], Ref: cmp.Or(added["github-pinned"], added["github-ref"]), Path: skillFolder(added["github-path"]), Stated: true}
	if !strings.HasPrefix(o.Source, "https://") {
		return Origin{}
	}
	return o
}

// Unstamped returns a skill's page as gh skill writes it, with its front matter sorted and quoted
// afresh, but without the keys that gh adds, which it returns apart. Two pages give the same text
// only if they say the same. It is "" for a stamped page that holds anything which gh would have dropped.
func Unstamped(page string) (text string, stamps map[string]string) {
	page = strings.ReplaceAll(page, "\r\n", "\n")
	rest, opens := strings.CutPrefix(strings.TrimLeft(page, "\n"), "---")
	front, body, closes := strings.Cut(rest, "\n---")
	if !opens || !closes {
		front, body = "", page
	}
	var fields map[string]any
	if doc, err := data.Parse(data.YAML, front); err != nil || len(doc.More) > 0 || yaml.Unmarshal([]byte(front), &fields) != nil { // the first bounds the second
		return "", nil
	}
	whole, _ := yaml.Marshal(fields) // it was just decoded
	metadata, _ := fields["metadata"].(map[string]any)
	stamps = map[string]string{}
	for _, key := range []string{"github-repo", "github-ref", "github-tree-sha", "github-path", "github-pinned", "github-owner", "github-sha", "local-path"} {
		value := fmt.Sprint(metadata[key])
		// A host may end the front matter at dashes inside a line, and a model would read a sentence.
		isWord := !strings.Contains(value, "---") && !strings.Contains(value, "\n") && (!strings.Contains(value, " ") || key == "local-path" && isPath(value))
		if metadata[key] != nil && isWord {
			stamps[key] = value
			delete(metadata, key)
		}
	}
	if hasComment := strings.Count(front, "#") > strings.Count(string(whole), "#"); hasComment && len(stamps) > 0 {
		return "", stamps
	}
	if len(metadata) == 0 && (metadata != nil || fields["metadata"] == nil) {
		delete(fields, "metadata")
	}
	sorted, _ := yaml.Marshal(fields)
	return string(sorted) + "---\n" + strings.Trim(body, "\n"), stamps
}
