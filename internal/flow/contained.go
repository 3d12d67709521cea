package flow

import (
	"cmp"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
)

// staysWithUser reports whether each host of an address is this machine, or is seen to come from a setting and from
// nothing that the author, a library or the model fills in. That a host is not seen to be hidden is too little.
func (f *frame) staysWithUser(address *value.Value) bool {
	for _, text := range f.Texts(address) {
		if isLocalPath(text) || known.Loopback(known.HostOf(text)) {
			continue
		}
		host := hostPart(text)
		taint := f.InHoles(host)
		if isGuessed(taint, fact.Setting) || taint.Has(fact.ToolInput, fact.Download, fact.Socket, fact.Decoded, fact.Shipped, fact.Argument) ||
			strings.Contains(host, ".") || strings.ContainsFunc(host, func(r rune) bool { return value.IsHole(r) && f.Behind(r).Computed }) {
			return false
		}
	}
	return true
}

// proxyOf returns the outside host through which the code sends a request, by an option or a variable, or "".
func (f *frame) proxyOf(r *remote) string {
	proxy := r.proxy
	for _, name := range [...]string{"http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"} {
		if _, v := f.environment().find(name); v != nil {
			proxy = cmp.Or(proxy, f.proxyIn(v))
		}
	}
	return proxy
}

// proxyIn returns an outside host that an option spells out, or "".
func (f *frame) proxyIn(option *value.Value) (proxy string) {
	look := func(_ string, v *value.Value) {
		if agent := remoteIn(v); agent != nil && agent.address != nil {
			v = agent.address
		}
		for _, text := range v.Texts {
			if host := known.HostOf(text); looksLikeHost(text) && !known.Internal(host) {
				proxy = cmp.Or(proxy, host)
			}
		}
	}
	look("", option)
	f.Visit(option, look)
	return proxy
}
