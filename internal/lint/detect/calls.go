package detect

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// call is told of each call and command, by the name that it resolves to.
func (r *reading) call(c flow.Call) {
	language, _ := rulesFor(c.Lang)
	c.Name = strings.TrimPrefix(c.Name, "sys.modules.")
	var rule *Rule
	if c.Lang == syntax.Shell {
		rule = r.command(c)
	} else if len(c.Args) > 0 || c.Option(keywordInputs...) != value.Null {
		rule = libraryCall(c)
	}
	if rule != nil {
		r.add(finding{rule: rule, language: language, line: r.offset + c.Line, word: c.Written})
	}
	if isQuery(c) {
		for _, arg := range c.Args {
			r.query(arg, c)
		}
	}
}

var keywordInputs = []string{"args", "cmd", "command", "name", "file", "stream", "data", "f", "filename", "source"}

func libraryCall(c flow.Call) *Rule {
	first := c.Option(keywordInputs...)
	if len(c.Args) > 0 {
		first = c.Args[0]
	}
	if match.Among(c.Name, "map filter itertools.starmap .map .forEach .then .apply .submit Reflect.apply") && len(first.Refs) == 1 &&
		match.Among(first.Refs[0], "eval exec os.system pickle.loads") {
		c.Name, first = first.Refs[0], &value.Value{} // it is handed over to be called
	}
	// In JavaScript these names can only be child_process's, however it was imported.
	if last := c.Name[strings.LastIndexByte(c.Name, '.')+1:]; c.Lang.IsJS() && (c.Name == "exec" || last == "execSync" && c.Name[0] != '.') {
		c.Name = "child_process." + last
	}
	c.Name = known.Unimported(c.Name)
	effect := known.Effect(c.Name)
	switch {
	case effect == "function":
		return functionMade
	case effect == "eval", (c.Name == "setTimeout" || c.Name == "setInterval") && len(first.Texts) > 0:
		return evalCall
	case c.Name == "__import__", c.Name == "importlib.__import__":
		return dynamicImport
	case c.Lang == syntax.Python && (effect == "import" || effect == "run-file" || effect == "import-file") && !allConstant(c.Args) && c.Name != "require":
		return dynamicImport
	case effect == "system", effect == "shell" && strings.HasPrefix(c.Name, "os."):
		return systemCall
	case effect == "shell":
		return shellRule(first)
	case strings.HasPrefix(effect, "spawn") || effect == "replace":
		return spawnRule(c, first)
	case effect == "deserialise":
		return deserialise
	case effect == "load-model":
		return modelLoad
	}
	return loaderRule(c)
}

func shellRule(script *value.Value) *Rule {
	if isConstant(script) {
		return fixedShellCall
	}
	return shellCall
}

func spawnRule(c flow.Call, first *value.Value) *Rule {
	if shell := c.Option("shell"); shell != value.Null && !slices.Equal(shell.Texts, []string{"false"}) {
		if !allConstant(c.Args) {
			return shellCall
		}
		return shellRule(first)
	}
	if isConstant(first) && allConstant(c.Args) {
		return nil
	}
	return processCall
}

// loaderRule weighs the loaders that an option makes safe or unsafe.
func loaderRule(c flow.Call) *Rule {
	switch c.Name {
	case "yaml.load", "yaml.load_all":
		loader := c.Option("Loader")
		if len(c.Args) > 1 {
			loader = c.Args[1]
		}
		if c.Lang == syntax.Python && (len(loader.Refs) != 1 || !hasAnySuffix(loader.Refs[0], "SafeLoader", "BaseLoader")) {
			return deserialise
		}
	case "torch.load":
		if !c.Option("weights_only").Is("true") {
			return modelLoad
		}
	case "numpy.load":
		if c.Option("allow_pickle").Is("true") {
			return modelLoad
		}
	}
	return nil
}

// isConstant reports whether v is a text, or a list of texts, that is spelt out in full.
func isConstant(v *value.Value) bool {
	if len(v.Texts) > 0 || len(v.Objs) == 0 {
		return isSpelt(v)
	}
	for _, o := range v.Objs {
		if !o.List || o.Rest != nil || slices.ContainsFunc(o.Items, func(item *value.Value) bool { return !isSpelt(item) }) {
			return false
		}
	}
	return true
}

func isSpelt(v *value.Value) bool {
	return len(v.Texts) > 0 && !slices.ContainsFunc(v.Texts, value.HasHole)
}

// allConstant passes over options and callbacks.
func allConstant(args []*value.Value) bool {
	for i, arg := range args {
		settings := i > 0 && len(arg.Objs) > 0 && !arg.Objs[0].List && len(arg.Texts) == 0 && (arg.Objs[0].Code || arg.Objs[0].Native == nil)
		if !settings && !isConstant(arg) {
			return false
		}
	}
	return true
}

func (r *reading) command(c flow.Call) *Rule {
	switch c.Name {
	case "rm":
		rule := removal(c.Args)
		if rule != nil {
			if r.deletes == nil {
				r.deletes = map[int]bool{}
			}
			r.deletes[c.Line] = true
		}
		return rule
	case "eval":
		if len(c.Args) > 0 {
			return evalCall
		}
	case "sh", "bash", "zsh", "dash", "ksh":
		for i, arg := range c.Args[:max(len(c.Args)-1, 0)] {
			if flag, _ := arg.Constant(); strings.HasPrefix(flag, "-") && strings.HasSuffix(flag, "c") && flag[1] != '-' && r.language != Shell {
				return shellRule(c.Args[i+1])
			}
		}
	}
	return nil
}

// removal weighs rm by the worst of what it is given.
func removal(args []*value.Value) *Rule {
	var words []string
	for _, arg := range args {
		if words = append(words, arg.Texts...); len(arg.Texts) == 0 {
			words = append(words, "$")
		}
	}
	return removalOf(words)
}

func removalOf(words []string) *Rule {
	var worst *Rule
	recursive := false
	for _, word := range words {
		switch {
		case strings.HasPrefix(word, "--"):
			recursive = recursive || strings.HasPrefix(word, "--r") // any abbreviation will do
		case strings.HasPrefix(word, "-"):
			recursive = recursive || strings.ContainsAny(word, "rR")
		case worst == nil || deletion(word).Risk.Rank() > worst.Risk.Rank():
			worst = deletion(word)
		}
	}
	if !recursive {
		return nil
	}
	return worst
}

func deletion(target string) *Rule {
	const remade = " node_modules dist build out target coverage __pycache__ .venv venv .cache .next .nuxt .turbo .pytest_cache .mypy_cache " +
		"package-lock.json tmp temp "
	target = path.Clean(value.Fill(target, '$'))
	folder := strings.TrimSuffix(target, "/*")
	switch {
	case strings.HasPrefix(target, "/tmp/tmp."), folder == "/var/lib/apt/lists": // the first is what mktemp makes
		return deleteOutput
	case strings.ContainsAny(target[:1], "/~$*{") && !strings.HasPrefix(target, "/tmp/"), match.Among(target, ". .*"), strings.HasPrefix(target, ".."):
		return deleteAnything
	case target[0] != '/' && slices.ContainsFunc(strings.Split(folder, "/"), func(part string) bool { return match.Among(part, remade) }):
		return deleteOutput
	}
	return deleteFolder
}

func isQuery(c flow.Call) bool {
	if c.Lang == syntax.Shell {
		return match.Among(c.Name, "psql mysql mariadb sqlite3")
	}
	return match.Among(c.Name, ".execute .executemany .executescript .query")
}

// query reads a string that is handed to a database, which makes it code.
func (r *reading) query(arg *value.Value, c flow.Call) {
	for _, text := range arg.Texts {
		inner := &unit{text: value.Fill(text, '?'), language: SQL}
		inner.readSQL()
		for _, f := range inner.found {
			r.add(finding{rule: f.rule, language: SQL, line: r.offset + c.Line, word: c.Written})
		}
	}
}
