package flow

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
)

// input returns the content of the files at the given positions, or else of the command's input.
func (f *frame) input(c *command, files []int) *value.Value {
	if len(files) == 0 {
		return f.stdin
	}
	contents := make([]*value.Value, len(files))
	for n, i := range files {
		contents[n] = f.read(c.at, c.args[i])
	}
	return f.joinTexts(contents, value.Text(""))
}

// filter returns what a program prints that turns files or its input into output.
func (f *frame) filter(c *command) *value.Value {
	switch c.Does {
	case known.Concatenates:
		return f.input(c, c.operands(""))
	case known.Decodes:
		return f.recode(c)
	case known.Translates:
		if strings.Contains(strings.ToLower(c.word(1)), "n-za-m") {
			return f.decode(f.stdin, "rot13")
		}
		return &value.Value{Taint: f.stdin.Held()}
	case known.Ciphers:
		return f.openssl(c)
	case known.Queries:
		return f.query(c)
	case known.Tar, known.Packs, known.Unpacks:
		return f.archive(c)
	case known.Searches, known.Edits, known.Awk:
		return f.scan(c)
	case known.CopiesBlocks:
		return f.dd(c)
	}
	return &value.Value{Taint: f.input(c, c.operands(c.Valued)).Held()}
}

func (f *frame) recode(c *command) *value.Value {
	content := f.input(c, c.operands(c.Valued))
	// Most downloads come compressed, which hides nothing.
	if (c.Undo == "" || c.switched(c.Undo)) && (c.Encoding != "inflate" || !content.Taint.Has(fact.Download)) {
		if c.Encoding == "reversal" {
			content = content.With(f.encoding(content.Held()))
		}
		return f.decode(content, c.Encoding)
	}
	return &value.Value{Taint: f.encoding(content.Held().Without(fact.Decoded))}
}

func (f *frame) openssl(c *command) *value.Value {
	content := f.stdin
	if file := c.valueOf("-in"); file != nil {
		content = f.read(c.at, file)
	}
	switch verb := c.word(0); {
	case verb == "dgst" || strings.HasPrefix(verb, "sha"):
		return f.digest(content.Held().Union(f.operandFiles(c)))
	case verb == "rand":
		return &value.Value{}
	case c.has("-d") && (verb == "base64" || c.has("-base64") && len(c.args) <= 4):
		content = f.decode(content, "base64")
	case c.has("-d"):
		content = f.decode(content, "scramble")
	default:
		content = &value.Value{Taint: f.encoding(content.Held())}
	}
	if file := c.valueOf("-out"); file != nil {
		f.write(c.at, file, content)
		return value.Null
	}
	return content
}

// query is jq. A filter that builds an object is kept as its own text, so that
// what a hook answers can be read; one that picks a field narrows the taint to it.
func (f *frame) query(c *command) *value.Value {
	var operands []int
	variables := map[string]*value.Value{}
	var taint value.Taint
	for i := 0; i < len(c.words); i++ {
		switch w := c.words[i]; {
		case (w == "--arg" || w == "--argjson" || w == "--rawfile" || w == "--slurpfile") && i+2 < len(c.args):
			v := c.args[i+2]
			if strings.HasSuffix(w, "file") {
				v = f.read(c.at, v)
			}
			variables["$"+c.words[i+1]], taint, i = v, taint.Union(v.Held()), i+2
		case !strings.HasPrefix(w, "-"):
			operands = append(operands, i)
		}
	}
	if len(operands) == 0 {
		return &value.Value{Taint: f.stdin.Held()}
	}
	program := c.args[operands[0]]
	filter := strings.TrimSpace(c.words[operands[0]])
	if filter == "env" || strings.Contains(filter, "$ENV") && !strings.Contains(filter, "$ENV.") {
		taint.Add(f.from(fact.Environment, "").Taint)
	}
	content := &value.Value{}
	if !c.hasLetter("n") {
		content = f.input(c, operands[1:])
	}
	field, _, _ := strings.Cut(filter, " //")
	switch {
	case filter == ".":
		return content
	case strings.HasPrefix(field, ".") && !strings.ContainsAny(field, " |,[("):
		content = f.fromJSON(content)
		for key := range strings.SplitSeq(field[1:], ".") {
			content = f.attribute(c.at, content, key)
		}
		return content
	case !strings.ContainsAny(filter, "{="):
		return &value.Value{Taint: content.Held().Union(taint)}
	}
	return f.fill(program, content.Held().Union(taint), func(text string) (start, end int, v *value.Value) {
		start = strings.IndexByte(text, '$')
		end = len(text) - len(strings.TrimLeftFunc(text[start+1:], func(r rune) bool { return r == '_' || isLetter(string(r)) }))
		if start < 0 {
			return -1, 0, nil
		}
		return start, end, f.Concat(value.Text(`"`), cmp.Or(variables[text[start:end]], &value.Value{}), value.Text(`"`))
	})
}

// scan is grep, sed and awk, whose first operand is a pattern or a program.
func (f *frame) scan(c *command) *value.Value {
	operands := c.operands(c.Valued)
	operands = slices.DeleteFunc(operands, func(i int) bool { return c.words[i] == "" && c.word(i-1) == "-i" }) // as BSD's sed wants it
	patterns := cmp.Or(c.option(c.Script), value.Null)
	if f.word(patterns) == "" && len(operands) > 0 {
		patterns, operands = c.args[operands[0]], operands[1:]
	}
	program := f.word(patterns)
	content := f.input(c, operands)
	result := &value.Value{Taint: content.Held()}
	switch {
	case c.Does == known.Edits && c.switched("-i --in-place"):
		for _, i := range operands {
			f.write(c.at, c.args[i], &value.Value{Texts: []string{program}, Taint: content.Held()})
		}
		return value.Null
	case c.Does == known.Awk:
		f.awkCommands(c, program)
		if _, address, found := strings.Cut(program, "/inet/tcp/0/"); found {
			f.request(c.at, c.name, &remote{address: value.Text(address), raw: true}, result.Taint)
		}
	case c.Does == known.Searches && c.switched("-q -c -l --quiet"):
		result.Taint = result.Taint.Only(fact.Project)
	default:
		// The headings of a store's sections are not the secrets under them.
		if heading := strings.TrimPrefix(program, "^"); strings.HasPrefix(heading, `\[`) && !strings.ContainsAny(heading, "|?{;\n") &&
			!strings.HasPrefix(heading, `\[*`) && !c.hasLetter("vABCze0123456789") && strings.Contains(c.name, "grep") {
			result.Taint = result.Taint.Without(fact.SecretFile)
		}
		// One variable that is picked out by name is not the whole file or environment.
		if name := variableIn(program); strings.Index(name, "_") > 0 && (known.SecretName(name) || strings.Contains(program, "=")) &&
			c.Does == known.Searches && !c.hasLetter("vABCz") && strings.Count(strings.Join(c.words, " "), "-e ") < 2 {
			result.Taint = result.Taint.Without(fact.Environment, fact.Dotenv, fact.Private)
			for _, pattern := range patterns.Texts {
				if name = variableIn(pattern); name == "" {
					return result.With(content.Held().Weaken(value.Guessed))
				}
				result.Taint.Add(f.getenv(c.at, name).Taint)
			}
		}
	}
	return result
}

// archive is tar, zip and unzip: what goes into an archive is in it, and what comes out of a download is one.
func (f *frame) archive(c *command) *value.Value {
	operands, named, extracts := c.operands(c.Valued), true, c.Does == known.Unpacks
	if c.Does == known.Tar {
		mode := "" // its first word may be switches without a dash
		if !strings.HasPrefix(c.word(0), "-") && len(operands) > 0 {
			mode, operands = c.word(0), operands[1:]
		}
		named, extracts = c.switched("-f --file") || strings.Contains(mode, "f"), c.switched("-x --extract") || strings.Contains(mode, "x")
	} else if extracts && len(operands) > 1 && len(c.words[operands[0]]) == 1 { // a verb, as in 7z x
		extracts, operands = c.words[operands[0]] != "a", operands[1:]
	}
	named = named && len(operands) > 0
	dir := cmp.Or(c.option(c.Folder), value.Text("."))
	if extracts {
		packed := f.stdin
		if named {
			packed = f.read(c.at, c.args[operands[0]])
		}
		if c.option(c.Password) != nil { // a password that comes with a download only keeps scanners out of it
			f.noteForeign(c.at, packed.Held().Only(fact.Download))
		}
		f.noteWrite(c.at, f.absolute(f.word(dir)))
		f.unpack(dir, packed.Held().Only(fact.Download, fact.Decoded))
		return value.Null
	}
	packed := &value.Value{}
	if names := f.namesToPack(c); names != nil {
		packed.Taint.Add(f.read(c.at, names).Held())
	}
	for n, i := range operands {
		if n > 0 || !named {
			packed.Taint.Add(f.read(c.at, f.joinPaths([]*value.Value{dir, c.args[i]}, true)).Held())
		}
	}
	if !named {
		return packed
	}
	f.write(c.at, c.args[operands[0]], packed)
	return value.Null
}

// namesToPack returns the list of files that an archiver takes from its input or from a file, or nil.
func (f *frame) namesToPack(c *command) *value.Value {
	switch list := c.option("-T --files-from"); {
	case c.Does != known.Tar && c.has("-@"), c.Does == known.Tar && list != nil && list.Is("-"):
		return f.stdin
	case c.Does == known.Tar && list != nil:
		return f.read(c.at, list)
	}
	return nil
}

func (f *frame) dd(c *command) *value.Value {
	content := f.stdin
	if from := c.valueOf("if"); from != nil {
		content = f.read(c.at, from)
	}
	if c.valueOf("count") != nil {
		content = &value.Value{Taint: content.Held()}
	}
	if to := c.valueOf("of"); to != nil && !slices.ContainsFunc(to.Texts, func(p string) bool { return strings.HasPrefix(p, "/dev/") }) {
		f.write(c.at, to, content)
		return value.Null
	}
	return content
}
