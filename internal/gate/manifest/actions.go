package manifest

import (
	"path"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/host"
	"trustwarden/internal/source/tree"
)

// usesIn returns the value of every uses in a workflow or a composite Action.
func usesIn(root *data.Node) []*data.Node {
	var found []*data.Node
	add := func(n *data.Node) {
		if uses := n.Get("uses"); uses != nil {
			found = append(found, uses)
		}
	}
	for _, job := range root.Get("jobs").Fields() {
		add(job.Value)
		for _, step := range job.Value.Get("steps").Items() {
			add(step)
		}
	}
	for _, step := range root.Get("runs", "steps").Items() {
		add(step)
	}
	return found
}

// isCalled reports whether file is an Action that one of the repository's workflows
// runs, which it then does wherever it lies.
func (s *Snapshot) isCalled(file string) bool {
	if KindOf(file) != Action {
		return false
	}
	if s.called == nil {
		s.called = s.calledActions()
	}
	return s.called[file]
}

func (s *Snapshot) calledActions() map[string]bool {
	called, byFolder := map[string]bool{}, map[string][]string{}
	var queue []string
	for _, file := range s.manifests() {
		if KindOf(file) == Action {
			dir := tree.Fold(path.Dir(file))
			if byFolder[dir] = append(byFolder[dir], file); !isSample(file) {
				queue = append(queue, file)
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		text, _ := s.Text(queue[0])
		doc, _ := data.Parse(data.YAML, text) // a broken one is an entry of its own
		for _, n := range usesIn(doc.Root) {
			rest := strings.TrimSpace(n.Text())
			if !isLocal(rest) || len(rest) > tree.MaxPath {
				continue
			}
			// A job may check the repository out into a folder, so any tail of the path counts.
			for rest != "" {
				_, rest, _ = strings.Cut(rest, "/")
				to, _ := s.resolve(rest)
				for _, file := range byFolder[tree.Fold(to)] {
					called[file], queue = true, append(queue, file)
				}
				delete(byFolder, tree.Fold(to))
			}
		}
	}
	return called
}

func isLocal(target string) bool {
	return strings.HasPrefix(target, "./") || strings.HasPrefix(target, "$/")
}

// actions returns each outside Action once for each revision that is used.
func actions(root *data.Node) []Entry {
	var entries []Entry
	seen := map[string]bool{}
	for _, n := range usesIn(root) {
		target := strings.TrimSpace(n.Text())
		if !seen[target] && !isLocal(target) {
			seen[target] = true
			entries = append(entries, action(target, n.Line()))
		}
	}
	return entries
}

func action(target string, line int) Entry {
	name, ref, _ := strings.Cut(target, "@")
	e := Entry{
		Name: name, Line: line, Keys: []string{target}, As: "action",
		Whole: data.WriteJSON(object{"runs": object{"steps": []any{object{"uses": target}}}}),
	}
	if image, ok := strings.CutPrefix(target, "docker://"); ok {
		// An image is vetted as the command that would run it.
		e.Declares = data.WriteJSON(object{"mcpServers": object{"image": object{"command": "docker", "args": []string{"run", image}}}}) + "\n"
		e.Pin = digest(e.Whole)
		return e
	}
	parts := strings.SplitN(name, "/", 3)
	if len(parts) < 2 {
		e.Fault = "it names no repository"
		return e
	}
	// The runner gets the whole repository, and an Action in a folder may run any of it.
	e.Source = host.Source{Type: "github", URL: parts[0] + "/" + parts[1], SHA: strings.ToLower(ref)}
	if len(parts) == 3 {
		e.Start = strings.Trim(parts[2], "/")
	}
	e.pinCommit()
	return e
}
