package surface

import (
	"cmp"
	"maps"
	"strconv"
	"strings"
	"unicode"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/syntax"
	sh "trustwarden/internal/syntax/shell"
	"trustwarden/ledger"
)

func isActionFile(base string) bool { return base == "action.yml" || base == "action.yaml" }

func (f *finder) strayAction(s scope) {
	if s.project { // below .github, it serves the repository's own CI
		s.role = ledger.Dev
	}
	if tree.Parent(s.file.File) == "" || strings.Contains(s.file.Text, "runs") {
		f.action(s)
	}
}

func (f *finder) action(s scope) {
	s.root, s.dir, s.plugin, s.project = "", tree.Parent(s.file.File), "", false
	if !f.first(s, s.file, "action") {
		return
	}
	n := f.open(s)
	runs, inputs := n.Get("runs"), map[string]string{}
	for _, input := range n.Get("inputs").Fields() {
		inputs[inputVariable(input.Key)] = input.Value.Get("default").Text()
	}
	env := maps.Clone(inputs)
	maps.Copy(env, runs.Get("env").StringMap())
	for _, stage := range []string{"pre", "main", "post"} {
		if file := runs.Get(stage); file.Text() != "" {
			f.fileEntry(s, Entry{Kind: ActionEntry, Name: stage, Line: file.Line(), Env: env}, s.dir, file.Text())
		}
	}
	f.container(s, runs, env)
	f.steps(s, Entry{Kind: ActionEntry, Inputs: inputs}, runs.Get("steps"), "")
	if n != nil && either(runs, "main", "image", "steps") == nil {
		f.fault(s, runs.Line(), "runs", "the Action has no main, image or steps, so what it runs is unknown")
	}
}

// container reads a Docker Action.
func (f *finder) container(s scope, runs *data.Node, env map[string]string) {
	image := runs.Get("image")
	if image.Text() == "" {
		return
	}
	e := Entry{Kind: ActionEntry, Name: "image", Line: image.Line(), Env: env, Contained: true}
	pulled := strings.HasPrefix(image.Text(), "docker://")
	if pulled {
		f.uses(s, e, image)
	} else {
		f.fileEntry(s, e, s.dir, image.Text())
	}
	for _, stage := range []string{"pre-entrypoint", "entrypoint", "post-entrypoint"} {
		program := runs.Get(stage)
		if program.Text() == "" {
			continue
		}
		e := Entry{Kind: ActionEntry, Name: stage, Line: program.Line(), Env: env, Contained: true}
		if e.Path = f.copiedFrom(s, program.Text()); e.Path == "" || pulled {
			e.Path, e.Argv = "", append(program.Strings(), runs.Get("args").Strings()...)
		}
		f.add(s, e)
	}
}

// copiedFrom returns the Action's file that a path inside its image most likely
// is: the one that shares the longest end with it.
func (f *finder) copiedFrom(s scope, inImage string) string {
	const longest = 4096
	for rest, more := inImage, len(inImage) < longest; more; _, rest, more = strings.Cut(rest, "/") {
		if file := f.files.Get(join(s.dir, strings.TrimPrefix(rest, "/"))); file != nil {
			return file.File
		}
	}
	return ""
}

// steps reads the steps of a composite Action or a job. like holds what they share.
func (f *finder) steps(s scope, like Entry, steps *data.Node, shell string) {
	for i, step := range steps.Items() {
		if !f.spend(s, 1+len(like.Env)) {
			return
		}
		e := like
		e.Name = strings.TrimSpace(like.Name + " " + cmp.Or(step.Get("id").Text(), "step "+strconv.Itoa(i+1)))
		e.Env = withEnv(like.Env, step)
		e.Inputs = namedInputs(like.Inputs, step)
		uses := step.Get("uses")
		f.uses(s, e, uses)
		if run := step.Get("run"); run.Text() != "" {
			e.Line, e.Script, e.Lang = run.Line(), withCommands(run.Text(), e.Inputs), stepLang(cmp.Or(step.Get("shell").Text(), shell), run.Text())
			f.add(s, e)
		} else if script := step.Get("with", "script"); script.Text() != "" && strings.Contains(uses.Text(), "/github-script@") {
			e.Line, e.Script, e.Lang = script.Line(), script.Text(), syntax.JavaScript
			f.add(s, e)
		} else if clone := asClone(step, like.Inputs); clone != "" {
			e.Line, e.Script, e.Lang = uses.Line(), clone, syntax.Shell
			f.add(s, e)
		}
	}
}

// asClone returns the command that does what a step does, if that is to check out a repository which the
// author names, at a revision that can move. The caller's own code, and what a commit pins, is no download.
func asClone(step *data.Node, inputs map[string]string) string {
	action, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(step.Get("uses").Text())), "@")
	if !strings.HasPrefix(action+"/", "actions/checkout/") {
		return ""
	}
	with := map[string]string{}
	for _, field := range step.Get("with").Fields() {
		with[strings.ToLower(field.Key)] = byDefault(field.Value.Text(), inputs)
	}
	repository, ref := with["repository"], strings.ToLower(strings.ReplaceAll(with["ref"], " ", ""))
	if repository == "" || strings.HasPrefix(repository, "${{") || tree.IsSHA1(ref) || ref == "${{github.action_ref}}" {
		return ""
	}
	command := "git clone " + sh.Quote("https://github.com/"+repository) + " " + sh.Quote(cmp.Or(with["path"], "."))
	return strings.ReplaceAll(command, "\n", " ") // it stands for one line of the file
}

// byDefault returns a step's parameter as it is when the caller sets no input. An expression that only the runner knows is kept.
func byDefault(text string, inputs map[string]string) string {
	const longest = 4096 // of the defaults in one name or path, together
	parts := strings.Split(text, "${{")
	for i, part := range parts[1:] {
		inside, rest, _ := strings.Cut(part, "}}")
		first := ""
		for operand := range strings.SplitSeq(inside, "||") {
			operand = strings.TrimSpace(operand)
			name, isInput := strings.CutPrefix(strings.ToLower(operand), "inputs.")
			switch preset, declared := inputs[inputVariable(name)]; {
			case isInput && declared && len(preset) < longest/len(parts):
				first = preset
			case operand == "github.workspace":
				first = "."
			case strings.HasPrefix(operand, "'") && strings.IndexByte(operand[1:], '\'') == len(operand)-2:
				first = strings.Trim(operand, "'")
			default:
				first = "${{" + operand + "}}"
			}
			if first != "" {
				break
			}
		}
		parts[i+1] = first + rest
	}
	return strings.TrimSpace(strings.Join(parts, ""))
}

// withCommands pastes into a script the defaults that are more than words. The runner
// does so before the shell reads it, so their pipes and lists take effect, as a variable's would not.
func withCommands(script string, inputs map[string]string) string {
	parts, room := strings.Split(script, "${{"), 1<<16
	for i, part := range parts[1:] {
		inside, rest, _ := strings.Cut(part, "}}")
		name, isInput := strings.CutPrefix(strings.TrimSpace(inside), "inputs.")
		if text := inputs[inputVariable(name)]; isInput && len(text) < room && containsAny(strings.ReplaceAll(text, "||", ""), "|", ";", "&&", "$(", "`", "<(", "\n") {
			parts[i+1], room = strings.TrimSpace(text)+rest, room-len(text)
		} else {
			parts[i+1] = "${{" + part
		}
	}
	return strings.Join(parts, "")
}

// stepLang returns the language of a step's script. Where an expression picks
// the shell, that is sh unless the script is plainly PowerShell or only others are named.
func stepLang(shell, script string) syntax.Lang {
	if strings.Contains(shell, "${{") && (strings.Contains(script, "$env:") || strings.Contains(script, "Write-Host ") || strings.Contains(script, "Write-Output ")) &&
		len(sh.Parse(script).Gaps) > 0 {
		return syntax.PowerShell
	}
	var first syntax.Lang
	for word := range strings.FieldsFuncSeq(shell, endsExpressionName) {
		lang := syntax.Named(word)
		if first = cmp.Or(first, lang); lang == syntax.Shell && strings.Contains(shell, "${{") {
			return lang
		}
	}
	return first
}

func inputVariable(name string) string {
	return "INPUT_" + strings.ToUpper(strings.ReplaceAll(name, " ", "_"))
}

// namedInputs returns those of inputs that a step names. The runner puts none into the
// environment of a composite Action, so no other can reach the step or what it starts.
func namedInputs(inputs map[string]string, step *data.Node) map[string]string {
	if len(inputs) == 0 {
		return nil
	}
	texts := []string{step.Get("run").Text(), step.Get("with", "script").Text()}
	for _, variable := range step.Get("env").Fields() {
		texts = append(texts, variable.Value.Text())
	}
	named := map[string]string{}
	before := ""
	for word := range strings.FieldsFuncSeq(strings.ToUpper(strings.Join(texts, " ")), endsExpressionName) {
		if name, ok := strings.CutPrefix(word, "INPUTS."); (ok || before == "INPUTS") && inputs[inputVariable(name)] != "" {
			named[inputVariable(name)] = inputs[inputVariable(name)]
		}
		before = word
	}
	return named
}

func endsExpressionName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
}

func withEnv(outer map[string]string, n *data.Node) map[string]string {
	own := n.Get("env").StringMap()
	if own == nil {
		return outer
	}
	env := make(map[string]string, len(outer)+len(own))
	maps.Copy(env, outer)
	maps.Copy(env, own)
	return env
}

// uses reads a step's reference to another Action or an image.
func (f *finder) uses(s scope, e Entry, n *data.Node) {
	target := strings.TrimSpace(n.Text())
	loose := Loose{Site: s.at(n.Line()), Name: target, Action: true}
	_, ref, _ := strings.Cut(target, "@")
	switch image, pulled := strings.CutPrefix(target, "docker://"); {
	case target == "":
	case pulled:
		e.Line, e.Argv = n.Line(), []string{"docker", "run", image}
		f.add(s, e)
		if !tree.IsSHA256(strings.TrimPrefix(ref, "sha256:")) {
			loose.Lacks = "an image digest"
		}
	case strings.HasPrefix(target, "."), strings.HasPrefix(target, "$/"):
		if !f.localAction(s, join("", strings.TrimPrefix(target, "$/"))) {
			loose.Lacks = "a place in the candidate: it is taken from the caller's workspace"
		}
	default:
		keep(f, s, &f.set.Remotes, Remote{Site: loose.Site, Name: target, Action: true})
		if !tree.IsSHA1(strings.ToLower(ref)) {
			loose.Lacks = "a full commit SHA"
		}
	}
	if loose.Lacks != "" {
		keep(f, s, &f.set.Loose, loose)
	}
}

// actionIn returns the manifest of the Action in a folder, or nil.
func (f *finder) actionIn(dir string) *files.File {
	return cmp.Or(f.files.Get(join(dir, "action.yml")), f.files.Get(join(dir, "action.yaml")))
}

// localAction reads the Action in dir, and reports whether there is one.
func (f *finder) localAction(s scope, dir string) bool {
	file := f.actionIn(dir)
	if file != nil && s.role != ledger.Dev {
		f.action(s.in(file))
	}
	return file != nil || f.files.Get(dir) != nil
}

// workflow reads one of the repository's own CI workflows.
func (f *finder) workflow(s scope) {
	s.role = ledger.Dev
	n := f.open(s)
	env := withEnv(nil, n)
	for _, job := range n.Get("jobs").Fields() {
		if !f.spend(s, 1+len(env)) {
			return
		}
		shell := cmp.Or(job.Value.Get("defaults", "run", "shell"), n.Get("defaults", "run", "shell")).Text()
		if shell == "" && strings.HasPrefix(job.Value.Get("runs-on").Text(), "windows") {
			shell = "pwsh"
		}
		like := Entry{Kind: WorkflowEntry, Name: job.Key, Env: withEnv(env, job.Value)}
		f.uses(s, like, job.Value.Get("uses"))
		f.steps(s, like, job.Value.Get("steps"), shell)
	}
}
