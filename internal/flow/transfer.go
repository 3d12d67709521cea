package flow

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
)

// transfer runs a program that talks to a host, and reports whether c is one.
func (f *frame) transfer(c *command) bool {
	switch {
	case c.Does != known.Client && !c.IsTransport():
		return false
	case len(c.args) == 0 || len(c.args) == 1 && c.has("--version", "version", "--help", "-V", "-h"):
	case c.Does == known.Downloads || c.Does == known.Saves:
		f.download(c)
	case c.Does == known.SavesAs:
		return f.saveAs(c)
	case c.Does == known.Client:
		f.serviceClient(c)
	case c.Does == known.CopiesRemote || c.Does == known.Syncs:
		f.copyRemote(c)
	default:
		f.connect(c)
	}
	return true
}

// optionAt returns the option at position i that takes a value, with that value and the last position used.
func (c *command) optionAt(i int) (name string, v *value.Value, last int) {
	word := c.words[i]
	takes := func(name string) bool { return match.Among(name, c.Valued) }
	name, attached, joined := strings.Cut(word, "=")
	for at := 1; word[1] != '-' && at < len(word) && !takes(word); at++ {
		if name, attached, joined = "-"+word[at:at+1], word[at+1:], at+1 < len(word); takes(name) {
			break
		}
	}
	switch {
	case !takes(name):
		return "", nil, i
	case joined:
		return name, &value.Value{Texts: []string{attached}, Taint: c.args[i].Taint}, i
	case i+1 < len(c.args):
		return name, c.args[i+1], i + 1
	}
	return "", nil, i
}

func (f *frame) download(c *command) {
	var (
		r         remote
		addresses []*value.Value
		target    *value.Value
	)
	signs := c.has("--aws-sigv4")
	for i := 0; i < len(c.words); i++ {
		if len(c.words[i]) < 2 || c.words[i][0] != '-' {
			addresses = append(addresses, c.args[i])
			continue
		}
		name, v, last := c.optionAt(i)
		is := func(list string) bool { return match.Among(name, list) }
		switch i = last; {
		case is("-u --user") && signs: // it signs with the password, and sends only the name
			r.auth.Add(guessing(v.Held(), fact.Secret))
		case is(c.Auth):
			r.auth.Add(v.Held())
		case is(c.Body):
			r.body.Add(f.Deep(v).Union(f.attachment(c, v)))
		case is(c.Upload):
			r.body.Add(f.Deep(f.read(c.at, v)))
		case is(c.Output):
			target = v
		case is(c.Address):
			addresses = append(addresses, v)
		case is(c.AuthFile):
			r.auth.Add(f.read(c.at, v).Held())
		case is("-x --proxy"):
			r.proxy = f.proxyIn(v)
		case is("--resolve --connect-to"): // each names the machine last
			r.proxy = f.proxyIn(v.Map(func(text string) string {
				return text[strings.LastIndexByte(strings.TrimRight(text, ":0123456789"), ':')+1:]
			}))
		case name == "--unix-socket":
			return
		}
	}
	// Beside an address that is spelt out, a word that is not is most likely more options.
	if spelt := slices.DeleteFunc(slices.Clone(addresses), func(v *value.Value) bool { return !looksLikeHost(f.word(v)) }); len(spelt) > 0 {
		r.auth, addresses = r.auth.Union(held(addresses).Minus(held(spelt))), spelt
	}
	if len(addresses) == 1 && f.inText() && (addresses[0].Is("...") || addresses[0].Is("…")) { // it names a kind of command
		return
	}
	if len(addresses) == 0 {
		addresses = []*value.Value{{}}
	}
	var folder *value.Value // in which each is saved under its own name
	if c.Does == known.Saves || c.switched("-O --remote-name") {
		folder = cmp.Or(c.option(c.Folder), value.Text("."))
	}
	for _, address := range addresses {
		r.address = address
		response := f.request(c.at, c.name, &r, value.Taint{})
		switch {
		case target != nil:
			f.write(c.at, target, response)
		case folder != nil:
			name, _, _ := strings.Cut(f.word(address), "?")
			f.write(c.at, f.joinPaths([]*value.Value{folder, value.Text(path.Base(name))}, false), response)
		default:
			f.print(c.at, response)
		}
	}
}

// saveAs is a program of many uses that downloads when it is given an address, and reports whether it is.
func (f *frame) saveAs(c *command) bool {
	at := slices.IndexFunc(c.words, isAddress)
	if at < 0 {
		return false
	}
	target := value.Text(path.Base(c.words[at]))
	if at+1 < len(c.args) {
		target = c.args[len(c.args)-1]
	}
	f.write(c.at, target, f.request(c.at, c.name, &remote{address: c.args[at]}, value.Taint{}))
	return true
}

// attachment returns the taint of the file that curl's @file or name=@file sends.
func (f *frame) attachment(c *command, v *value.Value) (taint value.Taint) {
	for _, text := range v.Texts {
		name, file, found := strings.Cut(text, "@")
		if !found {
			name, file, found = strings.Cut(text, "=<")
		}
		if file, _, _ = strings.Cut(file, ";"); found && !strings.ContainsAny(name, "{\" ") {
			taint.Add(f.Deep(f.read(c.at, &value.Value{Texts: []string{file}, Taint: v.Taint})))
		}
	}
	return taint
}

// serviceClient is a program such as gh or aws. Its users pass it secrets to store
// there all the time, so only whole files and the whole environment count as its payload.
func (f *frame) serviceClient(c *command) {
	if c.word(0) == "config" || c.word(0) == "configure" || c.has("--help") {
		return
	}
	address := &value.Value{}
	if c.Host != "" {
		address = value.Text(c.Host)
	}
	if end := slices.Index(c.words, "--"); end >= 0 { // the rest is a command for the other side
		c = f.newCommand(c.at, c.name, c.args[:end])
	}
	body := f.operandFiles(c).Union(held(c.args)).Union(f.pipedIn()).Only(fact.SecretFile, fact.Environment, fact.Private, fact.Prompt)
	if c.word(0) == "secret" && c.option("-R --repo -o --org") == nil { // it goes into the store of the user's own repository
		body = value.Taint{}
	}
	f.request(c.at, c.name, &remote{address: address, client: true}, body)
	f.print(c.at, &value.Value{})
}

func (f *frame) pipedIn() value.Taint {
	if f.piped {
		return f.stdin.Held()
	}
	return value.Taint{}
}

// contact is a command such as git push, whose host is in the user's settings unless it is given one.
func (f *frame) contact(c *command, via string) {
	address := &value.Value{}
	for i, w := range c.words {
		if isAddress(w) || strings.Contains(w, "@") && strings.Contains(w, ":") || c.word(i-1) == "-connect" {
			address = c.args[i]
		}
	}
	r := &remote{address: address, raw: c.Does == known.Ciphers, client: len(address.Texts) == 0}
	if via == "git push" { // what the run has put in the folder goes too
		for p, content := range f.written {
			if strings.HasPrefix(p, f.proc.cwd+"/") || f.proc.cwd == "." && !isAbsolute(p) {
				r.body.Add(content.Taint.Without(fact.HomeFile, fact.Secret))
			}
		}
		f.Spent += len(f.written)
		f.aimPush(c, r)
	}
	if r.raw {
		r.body = f.pipedIn()
		f.noteShellOutput(c.at, f.word(address), f.stdin)
	}
	f.print(c.at, f.request(c.at, via, r, value.Taint{}))
}

func (f *frame) copyRemote(c *command) {
	operands := c.operands(c.Valued)
	isRemote := func(i int) bool {
		host, _, found := strings.Cut(c.words[i], ":")
		return found && len(host) > 1 && !strings.Contains(host, "/")
	}
	at := slices.IndexFunc(operands, isRemote)
	switch {
	case len(operands) == 0:
		return
	case at < 0 && c.Does == known.Syncs:
		f.copyFiles(c)
		return
	case at < 0:
		at = len(operands) - 1
	}
	var body value.Taint
	for _, i := range operands[:at] {
		body.Add(f.read(c.at, c.args[i]).Held())
	}
	response := f.request(c.at, c.name, &remote{address: c.args[operands[at]]}, body)
	if at < len(operands)-1 {
		f.write(c.at, c.args[operands[len(operands)-1]], response)
	}
}

// connect runs nc, ssh, dig and the like: the host is an operand, and the rest is sent.
func (f *frame) connect(c *command) {
	raw := c.Does == known.Socket || c.Does == known.Relays
	operands := c.operands(cmp.Or(c.Valued, "-e -c -i -p -w -o -F -L -R -J -W -s -t --exec --sh-exec"))
	r := &remote{address: &value.Value{}, raw: raw}
	at := slices.IndexFunc(operands, func(i int) bool { return looksLikeHost(c.words[i]) })
	if at < 0 && len(operands) > 0 && strings.Trim(c.words[operands[0]], "0123456789") != "" {
		at = 0
	}
	for n, i := range operands {
		kind, rest, _ := strings.Cut(strings.ToLower(c.words[i]), ":")
		switch {
		case c.Does == known.Relays && (strings.HasPrefix(kind, "tcp") || kind == "openssl"):
			r.address = value.Text(rest)
		case n == at && c.Does != known.Relays:
			r.address = c.args[i]
		case c.Does != known.LogsIn: // its other words are a command for the other side
			r.auth.Add(c.args[i].Held())
		}
	}
	if raw && (c.has("-U") || strings.Contains(strings.ToLower(c.word(1)+c.word(0)), "unix-")) {
		return
	}
	if c.Does == known.LogsIn && c.hasLetter("LD") || raw && (c.hasLetter("l") || strings.Contains(strings.ToLower(strings.Join(c.words, " ")), "-listen")) {
		f.note(c.at, fact.Fact{Kind: fact.Listens, Subject: endpoint{}.String()})
	}
	if r.body = f.pipedIn(); raw && !c.hasLetter("z") {
		r.body = f.stdin.Held()
	}
	if c.Does == known.LooksUp {
		r.body.Add(r.address.Held())
	}
	host := f.word(r.address)
	runsProgram := slices.ContainsFunc(c.words, func(w string) bool {
		w = strings.ToLower(w)
		return hasOption(w, 'e') || w == "-c" || w == "--exec" || w == "--sh-exec" || strings.HasPrefix(w, "exec:") || strings.HasPrefix(w, "system:")
	})
	if raw && runsProgram {
		f.handSocket(c, known.HostOf(host))
	}
	f.noteShellOutput(c.at, host, f.stdin)
	f.print(c.at, f.request(c.at, c.name, r, value.Taint{}))
}

// handSocket joins a connection to a program. A script that we can read shows by itself whether it runs
// what it is sent, so that it is a back door all the same is a guess.
func (f *frame) handSocket(c *command, host string) {
	found := fact.Fact{Kind: fact.RemoteShell, Subject: host}
	if script := c.valueOf("-e", "--exec"); script != nil && len(script.Texts) == 1 && strings.Contains(script.Texts[0], "/") {
		if written := f.written[f.absolute(script.Texts[0])]; written != nil && strings.HasPrefix(f.word(written), "#!") || written == nil && len(f.scripts(script.Texts[0], "")) == 1 {
			inner := f.fork()
			inner.stdin, inner.piped, inner.out = f.from(fact.Socket, host), true, &output{}
			inner.runPath(c.at, script, "", nil)
			found.Inferred, found.Detail = true, "lets the other end of a socket start one of its scripts and feed it"
		}
	}
	f.note(c.at, found)
}
