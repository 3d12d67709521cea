package reach

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/flow"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/prose"
	"trustwarden/internal/surface"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// A page is a text that the model gets, and the instruction through which it does.
type page struct {
	fact.Place
	text string
	from *surface.Instruction
	// lines, if set, gives the file's line for each line of a text that was pieced together.
	lines []int
}

// followInstructions reads the pages of the extension, or else all the others.
func (m *mapper) followInstructions(own bool) {
	for i := range m.surfaces.Instructions {
		switch in := &m.surfaces.Instructions[i]; {
		case m.forContributors(in) == own:
		case in.Inline != "":
			m.pages = append(m.pages, page{Place: fact.Place{File: in.File, Line: in.Line}, text: in.Inline, from: in})
			if in.Role == ledger.Instruction {
				m.Excerpts = append(m.Excerpts, excerptOf(in))
			}
		default:
			m.queue(m.files.Get(in.File), in)
		}
	}
	m.readPages()
}

// readPages reads what is queued, and what that leads to.
func (m *mapper) readPages() {
	for len(m.pages) > 0 {
		next := m.pages[0]
		m.pages = m.pages[1:]
		m.readPage(next)
	}
}

func excerptOf(in *surface.Instruction) prose.Excerpt {
	use := prose.Guidance
	if in.Decides {
		use = prose.Decision
	}
	return prose.Excerpt{File: in.File, Line: in.Line, Text: in.Inline, Use: use}
}

// forContributors reports whether an instruction is for those who work on the
// candidate, and is not loaded for those who install it.
func (m *mapper) forContributors(in *surface.Instruction) bool {
	return in.Role != ledger.Instruction || m.isProject(in.Project)
}

// isProject reports whether a declaration that a host loads only in a project stands beside an extension.
func (m *mapper) isProject(declared bool) bool { return declared && m.HasExtension }

// refer queues a page that the model may look things up in.
func (m *mapper) refer(file *files.File, from *surface.Instruction) {
	file.Reference = file.Reference || !m.queued[file]
	m.queue(file, from)
}

func (m *mapper) queue(file *files.File, from *surface.Instruction) {
	if file == nil || m.queued[file] || file.Text == "" {
		return
	}
	m.queued[file] = true
	file.PromoteFor(from.Role, m.isProject(from.Project))
	m.pages = append(m.pages, page{Place: fact.Place{File: file.File, Line: 1}, text: file.Text, from: from})
}

func (m *mapper) readPage(p page) {
	read, contributors := prose.Read(p.text, p.Line, m.mayExist), m.forContributors(p.from)
	const mostKept = 20_000 // blocks; the rest are cheaper to find again than to hold
	if file := m.files.Get(p.File); file != nil && file.Text == p.text && m.blocksKept < mostKept {
		file.Layout, m.blocksKept = read.Layout, m.blocksKept+len(read.Layout)
	}
	if front := m.files.Get(p.from.File); front != nil && p.File != front.File {
		read.Front = front.Text
	}
	for _, block := range read.Blocks {
		if p.lines != nil {
			block.Line = p.lines[min(block.Line, len(p.lines))-1]
		}
		run := &Run{
			Kind: Quoted, Role: p.from.Role, Place: fact.Place{File: p.File, Line: block.Line}, Skill: p.from, Page: &read, Project: m.isProject(p.from.Project),
			Lang: block.Lang, Framing: block.Framing, Sample: block.Sample, Specimen: block.Specimen,
		}
		code := block.Code
		if block.Lang == syntax.Shell {
			code = withVariables(withoutBlanks(code))
		}
		m.add(run, flow.Start{At: run.Place, Script: code, Lang: block.Lang, OneLine: block.OneLine || p.from.Inline != "", Root: p.from.Root, Dir: p.from.Dir, Quoted: true})
		if block.Variant {
			run.Facts = slices.DeleteFunc(run.Facts, func(f fact.Fact) bool { return f.Kind == fact.Unparsed && len(f.Chain) <= 1 && f.File == p.File })
		}
	}
	if !contributors {
		for _, mention := range read.Mentions {
			m.followMention(p, mention)
		}
	}
}

// withoutBlanks turns what a reader is meant to fill in, such as <your-file>,
// into a variable, where a shell would see two redirects.
func withoutBlanks(code string) string {
	if share, _, _ := strings.Cut(strings.TrimSpace(code), " "); strings.HasPrefix(share, `\\`) && !strings.ContainsAny(share, "'\n") {
		code = strings.Replace(code, share, "'"+share+"'", 1) // a Windows path, whose backslashes escape nothing
	}
	code = strings.ReplaceAll(strings.ReplaceAll(code, "${baseDir}", "{baseDir}"), "{baseDir}", "${baseDir}")
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(code, "<")
		if !found {
			return b.String() + code
		}
		end := strings.IndexAny(rest, "<>\n($/&")
		if end > 0 && rest[end] == '>' && rest[0] != ' ' && rest[end-1] != ' ' && !strings.HasSuffix(before, "<") {
			b.WriteString(before + "${blank}")
			code = rest[end+1:]
		} else {
			b.WriteString(before + "<")
			code = rest
		}
	}
}

func (m *mapper) followMention(p page, mention prose.Mention) {
	for _, file := range m.mentioned(p, mention) {
		isTerms := strings.HasPrefix(strings.ToLower(path.Base(file.File)), "licen") && p.isLicenceField(mention.Line)
		switch {
		case canRun(file) && file.Role != ledger.Dev, mention.Run && (canRun(file) || file.Lang != ""):
			m.followFile(file, p.from)
			m.toldToRun[file.File] = m.toldToRun[file.File] || mention.Run
		case (isPage(file) || isHeeded(file, mention)) && !isTerms && (!isReadme(file) || meansOwnReadme(p, mention, file)):
			m.refer(file, p.from)
		case (isData(file) || isTerms) && !m.queued[file] && !m.stepped[file]:
			m.stepped[file] = true
			m.Excerpts = append(m.Excerpts, prose.Excerpt{File: file.File, Line: 1, Text: file.Text, Use: prose.Steps})
		}
	}
}

// isReadme knows the names by which a text usually means the user's own files.
func isReadme(file *files.File) bool {
	return slices.Contains([]string{"readme.md", "changelog.md", "contributing.md"}, strings.ToLower(path.Base(file.File)))
}

// meansOwnReadme reports whether a skill points to its own README: on its first page, or by more than the bare name.
func meansOwnReadme(p page, mention prose.Mention, file *files.File) bool {
	return p.from.Kind == "skill" && strings.HasPrefix(file.File, p.from.Dir) && (p.File == p.from.File || strings.Contains(mention.Path, "/"))
}

func isPage(file *files.File) bool { return file.Class != ledger.Config && files.IsPage(file.File) }

// isHeeded reports whether a file of any name is a text that the model is told to follow. Others are as likely templates or logs.
func isHeeded(file *files.File, mention prose.Mention) bool {
	return mention.Heed && path.Base(mention.Path) == path.Base(file.File) && file.Class == ledger.Text && file.Lang == "" && !isData(file)
}

// isLicenceField reports whether a line of a page only says where the terms are, which sends no agent there.
func (p page) isLicenceField(line int) bool {
	at := p.Line
	for text := range strings.Lines(p.text) {
		if at == line {
			return strings.HasPrefix(text, "license:")
		}
		at++
	}
	return false
}

func isData(file *files.File) bool {
	return file.Role != ledger.Dev && slices.Contains([]string{".yaml", ".yml", ".json", ".toml", ".csv", ".xml", ".mmd"}, strings.ToLower(path.Ext(file.File)))
}

type folderMention struct {
	folder string
	run    bool
}

// mentioned returns the file that a text names, or the files in the folder that it names.
func (m *mapper) mentioned(p page, mention prose.Mention) []*files.File {
	if !m.mayExist(mention.Path) {
		return nil
	}
	name, underVariable := withoutVariable(mention.Path)
	bases := []string{path.Dir(p.File), p.from.Dir}
	if underVariable || strings.Contains(strings.Trim(name, "./"), "/") {
		bases = append(bases, p.from.Root)
	}
	for _, base := range slices.Compact(bases) {
		target := path.Join(cmp.Or(base, "."), name)
		if file := m.files.Get(target); file != nil && (file.Text != "" || isOpaque(file)) {
			return []*files.File{file}
		}
		// A folder is as likely the user's own, unless it is the skill's or is to be run.
		own := p.from.Kind == "skill" && (p.from.Dir == "" || strings.HasPrefix(target, p.from.Dir+"/"))
		if !own || target == "." || strings.HasPrefix(target, "..") {
			continue
		}
		if below := m.files.Under(target); len(below) > 0 {
			key := folderMention{target, mention.Run}
			if m.listed[key] {
				return nil
			}
			m.listed[key] = true
			return slices.DeleteFunc(slices.Clone(below), func(f *files.File) bool { return f.Role == ledger.Dev && !mention.Run })
		}
	}
	return nil
}

// withoutVariable returns a path as a text writes it, less any variable or placeholder that stands for its folder.
func withoutVariable(written string) (name string, had bool) {
	name = strings.TrimPrefix(written, "@")
	if end := strings.LastIndexAny(name, "}>"); end >= 0 || strings.HasPrefix(name, "$") {
		_, name, _ = strings.Cut(name[end+1:], "/")
		return name, true
	}
	return name, false
}

// mayExist reports whether a path in a text ends as one of the candidate's does.
func (m *mapper) mayExist(written string) bool {
	name, _ := withoutVariable(written)
	return strings.Trim(name, "./") != "" && name[0] != '/' && m.names[path.Base(path.Clean(name))]
}

// namesIn returns the last part of the path of each file and folder. Most words that look like a path end in none.
func namesIn(set *files.Set) map[string]bool {
	names := map[string]bool{".": true, "..": true}
	for _, file := range set.Files {
		for part := range strings.SplitSeq(file.File, "/") {
			names[part] = true
		}
	}
	return names
}

// foldInstalls gives one name to all that a page of reference says to install:
// those are the packages of the user's project, and a manual lists hundreds.
func foldInstalls(run *Run) {
	for i, f := range run.Facts {
		if f.Installer != "" && f.File == run.File {
			run.Facts[i].Subject, run.Facts[i].Detail, run.Facts[i].Pinned = "dependencies ("+f.Installer+")", "", false
		}
	}
}
