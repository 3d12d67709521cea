package prose

import (
	"net/netip"
	"net/url"
	"strings"
)

// NamesTool reports whether an address is plain https, and named after a tool that the page speaks of.
func (p *Page) NamesTool(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Scheme == "https" && isPlain(u) && p.names(u)
}

// isPlain rules out addresses that say nothing of who answers at them.
func isPlain(address *url.URL) bool {
	host := address.Hostname()
	if _, err := netip.ParseAddr(host); err == nil || address.User != nil || address.Port() != "" || address.RawQuery != "" {
		return false
	}
	for label := range strings.SplitSeq(host, ".") {
		switch label {
		case "pastebin", "paste", "gist", "tinyurl", "bit", "ngrok", "ngrok-free", "trycloudflare", "webhook", "transfer":
			return false
		}
	}
	return strings.Contains(host, ".")
}

// names reports whether the page speaks of the tool that an address is named
// after, anywhere but in an address.
func (p *Page) names(address *url.URL) bool {
	notName := func(r rune) bool { return r > 'z' || !isAlnum(byte(r)) }
	if p.words == nil {
		p.words = map[string]bool{}
		for field := range strings.FieldsSeq(strings.ToLower(p.text)) {
			field, _, _ = strings.Cut(field, "://")
			for word := range strings.FieldsFuncSeq(field, notName) {
				p.words[word] = true
			}
		}
	}
	host := address.Hostname()
	for name := range strings.FieldsFuncSeq(strings.ToLower(host[:strings.LastIndexByte(host, '.')]+address.Path), notName) {
		switch name {
		case "get", "www", "install", "installer", "setup", "sh", "raw", "main", "master", "latest", "download", "com",
			"script", "scripts", "run", "bash", "releases", "update", "init", "example":
			continue
		}
		// "rustup" names Rust, and "getfoo" foo.
		if stem := strings.TrimSuffix(strings.TrimPrefix(name, "get"), "up"); len(stem) > 1 && p.words[stem] || len(name) > 1 && p.words[name] ||
			len(name) > 6 && p.words[strings.TrimSuffix(strings.TrimSuffix(name, "file"), "cli")] {
			return true
		}
	}
	return false
}
