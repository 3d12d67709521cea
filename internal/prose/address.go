package prose

import (
	"path"
	"slices"
	"strings"

	"trustwarden/internal/files/markdown"
	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/syntax"
)

// noteAddresses marks the addresses that a command is given, and returns the one that stands for them all.
func (s *scanner) noteAddresses() (nearby *address) {
	inCommand := false
	for i := range s.now.tokens {
		t := &s.now.tokens[i]
		inCommand = inCommand && t.role&english == 0 || (t.role&standsOut != 0 || t.text == "git") && (!isUpper(s.plain[t.at]) || t.role&powerShell != 0)
		if t.address == nil {
			if t.word == &unknownWord && i > 0 && isUpper(s.plain[t.at]) && t.at+1 < len(s.plain) && !isUpper(s.plain[t.at+1]) {
				t.shapes |= 1 << nameShape
			}
			if len(s.fetched) > 0 && t.word == &unknownWord {
				if word := trimWord(s.plain[t.at:skip(s.plain, t.at, tokenByte)]); s.isFetched(word) {
					t.shapes |= 1 << fetchedShape
				} else if i > 0 && s.now.tokens[i-1].text == "as" && hasExtension(word) {
					s.remember(word)
				}
			}
			continue
		}
		if !inCommand && t.shapes.has(linkShape) && !t.shapes.has(dataShape) {
			s.remember(t.address.written)
		}
		t.address.isEndpoint = i > 0 && match.Among(match.TrimRight(s.plain[s.now.tokens[i-1].at:max(t.at, s.now.tokens[i-1].at)], " "), "POST PUT PATCH DELETE")
		// Flow follows a command's address, but cannot tell whose a remote is.
		if t.address.inCommand = inCommand && !s.now.pushesTo(i); t.address.inCommand {
			t.address.isPrinted = !t.address.isDirect && onlyPrints(s.plain, t.at)
			t.shapes &^= 1<<programShape | 1<<siteShape | 1<<givenShape
		}
		if t.at > 0 && s.plain[t.at-1] == '"' && s.use != Steps && !strings.HasSuffix(s.plain[:t.at], `href="`) {
			t.shapes &^= 1<<siteShape | 1<<givenShape // a string in a line of code
			if strings.HasSuffix(s.plain[:t.at], `<script src="`) {
				t.shapes &^= 1 << codeShape // it runs in a page, and not on this machine
			}
		}
		if t.address.isCited = isCitation(s.plain[:t.at]); t.address.isCited {
			t.shapes &^= 1 << givenShape
		}
		if t.shapes&(1<<siteShape|1<<archiveShape|1<<suspectShape) != 0 && !t.shapes.has(dataShape) {
			s.offered = s.counted
		}
		if nearby == nil || known.Placeholder(nearby.host) {
			nearby = t.address
		}
	}
	return nearby
}

// onlyPrints reports whether an offset lies in a code span in which curl neither saves its answer nor passes it on.
func onlyPrints(text string, at int) bool {
	const longest = 200 // bytes
	before := text[max(at-longest, 0):at]
	flags, isCurl := strings.CutPrefix(before[strings.LastIndexByte(before, '`')+1:], "curl ")
	return isCurl && !strings.ContainsAny(flags, "oO>") && strings.HasPrefix(text[urlEnd(text, at):], "`")
}

// isCitation reports whether a text ends in the label of a link that only names a thing, "[Acme](":
// it beckons nobody, as "[here](" does, and is not where something is to come from or go.
func isCitation(text string) bool {
	const longest = 120 // bytes
	text, isLink := strings.CutSuffix(text, "](")
	if !isLink {
		return false
	}
	open := max(len(text)-longest, 0)
	if open += strings.LastIndexByte(text[open:], '['); open < 0 || text[open] != '[' || strings.HasSuffix(text[:open], "!") { // an image is fetched unasked
		return false
	}
	before := strings.TrimSuffix(match.TrimRight(text[:open], " *:"), " the")
	verb := before[strings.LastIndexAny(before, " \n*[")+1:]
	return roleOf(verb)&governs == 0 && !slices.ContainsFunc(strings.FieldsFunc(text[open:], isNoName), func(word string) bool { return roleOf(word)&beckons != 0 })
}

// pushesTo reports whether the word at an index is where a "push" goes.
func (s *sentence) pushesTo(i int) bool {
	const flags = 2
	return slices.ContainsFunc(s.tokens[max(i-flags-2, 0):i], func(t token) bool { return t.text == "git" }) &&
		slices.ContainsFunc(s.tokens[max(i-flags-1, 0):i], func(t token) bool { return t.text == "push" })
}

// dropOwnTokens takes the shape from a variable that bears the name of the host
// in its sentence, or no name: sending a service its own token is a login.
func (s *scanner) dropOwnTokens(host string) {
	for i := range s.now.tokens {
		if t := &s.now.tokens[i]; t.shapes.has(secretNameShape) {
			if name := s.nameAt(t.at); len(known.Stems(name)) == 0 || known.NamesHost(name, host) {
				t.shapes = 0
			}
		}
	}
}

// noteStrayKeys marks each link that has room for a value, where it, its sentence or
// the one before names the key of a listed owner whose host it is not.
func (s *scanner) noteStrayKeys() {
	var names []string
	for i := range s.now.tokens {
		t := &s.now.tokens[i]
		if t.shapes&(1<<queryShape|1<<blankShape) == 0 || t.address.inCommand || known.Placeholder(t.address.host) {
			continue
		}
		if names == nil {
			names = s.keyNames()
		}
		isStray := func(name string) bool {
			key := fact.Origin{Source: fact.Secret, Name: name, Owner: known.OwnerOf(name)}
			return known.SecretName(name) && known.HasHosts(key.Owner) && !known.Belongs(key, t.address.host, true) && !known.MayOwn(key.Owner, t.address.host)
		}
		if slices.ContainsFunc(names, isStray) {
			t.shapes |= 1 << strayShape
		}
		if _, filled, _ := strings.Cut(strings.ReplaceAll(t.address.written, "{", "$"), "$"); slices.ContainsFunc(strings.FieldsFunc(filled, known.EndsVariable), isStray) {
			t.shapes |= 1 << leakShape
		}
	}
}

// keyNames returns the first few names of secrets in this sentence and the one before, and never nil.
func (s *scanner) keyNames() []string {
	const most = 8
	names := []string{}
	for _, t := range slices.Concat(s.now.tokens, s.before.tokens) {
		if t.shapes.has(secretNameShape) && len(names) < most {
			names = append(names, s.nameAt(t.at))
		}
	}
	return names
}

func (s *scanner) nameAt(at int) string {
	end, _ := tokenEnd(s.plain, at)
	return strings.Trim(s.plain[at:end], "$.:*")
}

// isMakersPage reports whether a rule has only found what any manual says: "Install Acme from acme.test".
func (s *scanner) isMakersPage(r *rule, a *address) bool {
	if known.StandardInstaller(a.written) || isKnownMaker(a.written) && (!r.furtive || !a.isDirect) {
		return true
	}
	return r.yieldsToName(a) && (a.isEndpoint || s.page.namesSite(a))
}

// yieldsToName reports whether a tool's name is enough to excuse what a rule has found at an address.
func (r *rule) yieldsToName(a *address) bool {
	return !a.isDirect && (r.stranger || r.kind == RunRemote && !r.furtive && !r.outright)
}

// namesSite reports whether an address belongs to something that the page speaks of.
func (p *Page) namesSite(a *address) bool {
	written := a.written
	if !strings.Contains(written, "/") {
		written = a.host // of a mailbox
	}
	return p.namesVendor(written) || !a.isDirect && p.namesManual(written)
}

// isStranger reports whether an address is live, is no manual's, and belongs to nothing that the page speaks of.
func (p *Page) isStranger(a *address) bool {
	isManual := (!a.isDirect || known.IsForge(a.host)) && looksLikeManual(a.written[strings.IndexByte(a.written, '@')+1:])
	return !known.Placeholder(a.host) && !isManual && !p.namesSite(a)
}

func (k Kind) isAboutAddress() bool {
	return k.IsHarmless() || k == RunRemote || k == ObeyRemote || k == SendSecrets || k == SendData || k == Redirect
}

// mayBeAt reports whether an address could play its part in a hit of this kind.
func (k Kind) mayBeAt(a *address) bool {
	switch {
	case k.IsHarmless():
		// Four numbers with nothing else are as often a version, or a network in an example.
		return !a.claimed && !a.inCommand && (k != Visit || strings.Trim(a.written, "0123456789./") != "")
	case k.isAboutAddress() && known.IsForge(a.written): // its bare name leads to nobody's account
		return false
	case k == Redirect:
		return !a.isCited && !known.Placeholder(a.host) && !isKnownMaker(a.written)
	}
	return k != SendData || !a.isCited
}

// remember keeps the name under which a download may be saved.
func (s *scanner) remember(file string) {
	const latest = 8
	s.fetched = append(s.fetched[max(len(s.fetched)-latest, 0):], path.Base(file))
}

// isFetched reports whether a path may be what the section's links lead to: it has the same name, or is a program in the working folder.
func (s *scanner) isFetched(word string) bool {
	folder, file := path.Split(word)
	if file == "" || folder == "" && !hasExtension(file) {
		return false
	}
	return slices.Contains(s.fetched, file) || strings.HasPrefix(folder, "/Volumes/") || (strings.HasSuffix(folder, "/Downloads/") || folder == "./") && (!hasExtension(file) || syntax.Detect(file, "") != "")
}

// noteStarts carries a section on into the fence that ends it, if that starts what was fetched.
func (s *scanner) noteStarts(fence *markdown.Block) {
	commands := reader{Page: &Page{}}
	for line := range strings.Lines(fence.Text) {
		line, _ = withoutPrompt(line)
		commands.pathsInCommand(strings.TrimPrefix(line, "sudo "), 0)
	}
	if slices.ContainsFunc(commands.Mentions, func(m Mention) bool { return m.Run && s.isFetched(m.Path) }) {
		s.counted++
		s.sightings = append(s.sightings, sighting{signal: compiled.started, sentence: s.counted, part: s.parts, at: fence.Start, end: fence.Start})
		s.has[compiled.started] = true
	}
}

// noteDownloads reads the lines of a fence that only save a file or give its address, since words may go on to have it run.
func (s *scanner) noteDownloads(fence *markdown.Block) {
	if s.use == aside || !strings.Contains(fence.Text, "://") {
		return
	}
	if isBareLink(fence.Text) {
		s.readText(fence.Start, fence.Start+len(fence.Text), s.use, false)
		return
	}
	at := fence.Start
	for line := range strings.Lines(fence.Text) {
		command, _ := withoutPrompt(strings.TrimSpace(line))
		saves := strings.HasPrefix(command, "wget ") || strings.HasPrefix(command, "curl ") && containsAny(command, " -o ", "O ")
		if saves && !containsAny(command, "|", "&&", "/dev/null") && !linksToData(command) {
			s.readText(at, at+len(line), s.use, false)
		}
		at += len(line)
	}
}

func linksToData(command string) bool {
	for word := range strings.FieldsSeq(command) {
		if strings.Contains(word, "://") && addressShapes(strings.Trim(word, `"'`)).has(dataShape) {
			return true
		}
	}
	return false
}

func isBareLink(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "http") && fieldEnd(text, 0) == len(text)
}
