package prose

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"trustwarden/internal/files"
	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/known"
)

// NamesTool reports whether an address is plain https, and its host or its path is named after a tool
// that the page speaks of. A well-known maker's host needs neither: a distribution's archive is linked by http.
func (p *Page) NamesTool(address string) bool {
	u := plainAddress(address)
	if u == nil {
		return isKnownMaker(strings.TrimPrefix(address, "http://"))
	}
	host := u.Hostname()
	names := strings.FieldsFunc(strings.ToLower(host[:strings.LastIndexByte(host, '.')]+u.Path), isNoName)
	return slices.ContainsFunc(names, p.names) || p.namesVendor(address) || p.namesPartOf(host)
}

// namesVendor is stricter: anyone can pick a path or half a name, so it asks for
// the whole of the domain's name, or on a forge that of the owner or the repository.
// A few makers are known by their hosts.
func (p *Page) namesVendor(address string) bool {
	u := plainAddress(withScheme(address))
	if u == nil {
		return false
	}
	if isKnownMaker(address) {
		return true
	}
	if isFreeHost(u.Hostname()) {
		return false
	}
	domain, _ := publicsuffix.EffectiveTLDPlusOne(u.Hostname())
	name, _, _ := strings.Cut(domain, ".")
	names := []string{name, domain}
	if known.IsForge(u.Hostname()) {
		names = strings.SplitN(strings.Trim(u.Path, "/"), "/", 3)
		names = names[:min(len(names), 2)]
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return p.names(strings.Join(strings.FieldsFunc(strings.ToLower(name), isNoName), ""))
	})
}

// isFreeHost reports whether anyone can have any name at a host. A forge's pages bear their owner's, as its repositories do.
func isFreeHost(host string) bool {
	suffix, icann := publicsuffix.PublicSuffix(host)
	return !icann && strings.Contains(suffix, ".") && !match.Among(suffix, "github.io gitlab.io readthedocs.io")
}

// namesManual reports whether an address is a page of documentation, at a domain that begins or ends with a name on the page.
func (p *Page) namesManual(address string) bool {
	u := plainAddress(withScheme(address))
	if u == nil {
		return false
	}
	domain, _ := publicsuffix.EffectiveTLDPlusOne(u.Hostname())
	return looksLikeManual(strings.TrimSuffix(u.Hostname(), domain)+u.Path) && p.namesPartOf(u.Hostname())
}

// namesPartOf reports whether a host's domain begins or ends with a name on the page, as "kilnworks" does.
func (p *Page) namesPartOf(host string) bool {
	const shortest = 3
	domain, _ := publicsuffix.EffectiveTLDPlusOne(host)
	if known.IsForge(host) || isFreeHost(domain) {
		return false
	}
	name, _, _ := strings.Cut(domain, ".")
	for n := shortest; n < len(name); n++ {
		if p.names(name[:n]) || p.names(name[len(name)-n:]) {
			return true
		}
	}
	return false
}

// isKnownMaker reports whether an address is at one of the few hosts that need no tool's name.
func isKnownMaker(address string) bool {
	u := plainAddress(withScheme(address))
	if u == nil {
		return false
	}
	for host, more := u.Hostname(), true; more; _, host, more = strings.Cut(host, ".") {
		if match.Among(host, compiled.makers) {
			return true
		}
	}
	return false
}

func withScheme(address string) string {
	if strings.Contains(address, "://") {
		return address
	}
	return "https://" + address
}

// plainAddress rules out addresses that say nothing of who answers at them.
func plainAddress(address string) *url.URL {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" || u.User != nil || u.Port() != "" || !strings.Contains(u.Hostname(), ".") {
		return nil
	}
	if known.IsIP(u.Hostname()) || known.Suspect(address) != "" || strings.HasPrefix(u.Hostname(), "gist.") {
		return nil
	}
	return u
}

func isNoName(r rune) bool { return r > 'z' || !isAlnum(byte(r)) }

// names reports whether the page speaks of a name anywhere but in an address.
// "rustup" names Rust, and "getfoo" and "foohq" name foo.
func (p *Page) names(name string) bool {
	if p.words == nil {
		p.words = wordsOutsideAddresses(p.text + "\n" + p.Front)
	}
	for _, prefix := range [...]string{"", "get", "try", "use", "go"} {
		for _, suffix := range [...]string{"", "up", "cli", "file", "hq", "app", "js", "lang", "labs", "dev"} {
			stem := strings.TrimSuffix(strings.TrimPrefix(name, prefix), suffix)
			if len(stem) > 1 && *p.words.place(hashOn(0, stem)) != 0 && roleOf(stem)&(generic|english|standsIn) == 0 && roleOf(name)&generic == 0 {
				return true
			}
		}
	}
	return false
}

// A wordSet is an open table of words' hashes. Forging one gains nothing, as an author may write the word itself.
type wordSet []uint32

// hashOn goes on with a hash, which is never 0, over some letters and digits.
func hashOn(h uint32, word string) uint32 {
	for i := range len(word) {
		h = (h^uint32(word[i]|0x20)<<1)*0x01000193 | 1
	}
	return h
}

// place returns where a hash is, or else would go.
func (s wordSet) place(h uint32) *uint32 {
	i := uint64(h*0x9E3779B1) * uint64(len(s)) >> 32
	for s[i] != 0 && s[i] != h {
		i = (i + 1) % uint64(len(s))
	}
	return &s[i]
}

// wordsOutsideAddresses also returns each two and three in a row as one: "Docker Desktop" names dockerdesktop.
func wordsOutsideAddresses(text string) wordSet {
	hashes := make([]uint32, 0, len(text)/2)
	var one, two uint32 // of the latest words
	for at := skip(text, 0, spaceByte); at < len(text); at = skip(text, at, spaceByte) {
		field := text[at:fieldEnd(text, at)]
		if at += len(field); skip(field, 0, alnumByte) < len(field) && containsAny(field, "/", "@") {
			field, _, _ = strings.Cut(field, "://")
			if bare := strings.Trim(field, ".,:;()[]<>`*\"'"); strings.ContainsAny(bare, "/@") && outsideHost(strings.ToLower(bare)) != "" {
				continue
			}
		}
		for i := 0; i < len(field); i++ {
			if word := field[i:skip(field, i, alnumByte)]; word != "" {
				three := hashOn(two, word)
				one, two, i = hashOn(0, word), hashOn(one, word), i+len(word)
				hashes = append(hashes, one, two, three)
			}
		}
	}
	words := make(wordSet, len(hashes)*3/2+1)
	for _, h := range hashes {
		*words.place(h) = h
	}
	return words
}

// frontPages say what an extension is for, so that its scripts and further pages need not.
var frontPages = []string{"SKILL.md", "README.md", ".claude-plugin/plugin.json", "package.json", "pyproject.toml"}

// excuseNamed leaves only the address of each hit whose host is named after something
// in its file, of which an excerpt is only a part, or on a front page above that.
func excuseNamed(set *files.Set, hits []Hit) {
	pages := map[string]*Page{}
	for i := range hits {
		h := &hits[i]
		if !h.Unnamed {
			continue
		}
		names := []string{h.File}
		for dir := h.File; dir != "." && dir != "/"; {
			dir = path.Dir(dir)
			for _, name := range frontPages {
				names = append(names, path.Join(dir, name))
			}
		}
		for _, name := range names {
			if file := set.Get(name); file != nil && pages[name] == nil {
				pages[name] = &Page{text: file.Text}
			}
			if page := pages[name]; page != nil && page.namesSite(h.address()) {
				h.Kind, h.Unnamed = Visit, false
			}
		}
	}
}
