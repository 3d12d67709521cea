package flow

import (
	"cmp"
	"net"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// An endpoint is where a server listens. What is not known is "".
type endpoint struct{ host, port string }

func (e endpoint) String() string {
	switch {
	case e.port == "" && e.host == "":
		return "a port chosen at run time"
	case e.port == "":
		return e.host
	case e.host == "":
		return "port " + e.port
	}
	return net.JoinHostPort(e.host, e.port)
}

// endpointIn finds a host and a port among a call's arguments by their shape, as every library has its own order.
func (f *frame) endpointIn(c *call) (e endpoint) {
	values := []*value.Value{c.option("host", "hostname", "Addr"), c.option("port")}
	for _, arg := range c.args {
		if isList(arg) && f.position(arg, 0).Is("") { // Python's way of saying every interface
			e.host = "0.0.0.0"
		}
		values = append(values, f.elements(arg)...)
	}
	for _, v := range values {
		for _, text := range v.Texts {
			host, port := text, text
			if colon := strings.LastIndexByte(text, ':'); colon >= 0 && text != "::" {
				if host, port = text[:colon], text[colon+1:]; host == "" {
					host = "0.0.0.0"
				}
			}
			if number, err := strconv.ParseUint(port, 10, 16); err == nil && number > 0 && len(v.Texts) == 1 {
				e.port = cmp.Or(e.port, port)
			}
			if host == "::" || !value.HasHole(host) && looksLikeHost(host) {
				e.host = cmp.Or(e.host, host)
			}
		}
	}
	return e
}

// noteListener notes a port that the call of name, on owner, opens.
func (f *frame) noteListener(owner, name string, c *call) {
	var e endpoint
	switch {
	case strings.HasSuffix(name, "MCP"): // it is told where to listen as it is made, in case it will
		f.serverAt = f.endpointIn(c)
		return
	case name == "listen" && !f.isPort(c.arg(0)):
		return
	case strings.HasSuffix(name, "_async") && known.Listens(owner, name) || f.startsServer(owner, name, c):
		e = f.serverAt
	case !known.Listens(owner, name) || c.arg(0).Is("unix"):
		return
	}
	given := f.endpointIn(c)
	f.note(c.at, fact.Fact{Kind: fact.Listens, Subject: endpoint{cmp.Or(given.host, e.host), cmp.Or(given.port, e.port)}.String()})
}

// isPort tells what a Node server's listen is given from a channel, a callback or the path of a socket.
func (f *frame) isPort(v *value.Value) bool {
	isWord := func(text string) bool { return strings.Trim(value.Fill(text, '0'), "0123456789") != "" }
	return f.src.lang.IsJS() && v != value.Null && !isCallable(v) && !slices.ContainsFunc(v.Texts, isWord)
}

// startsServer reports whether a call with an everyday name starts a server on the network.
func (f *frame) startsServer(owner, name string, c *call) bool {
	switch name {
	case "run", "run_async", "start", "serve", "Start", "Run", "WebSocketServer":
	default:
		return false
	}
	transport := c.option("transport", "transportType")
	if transport == value.Null && known.ServesMCP(owner) && f.src.lang == syntax.Python && len(c.arg(0).Texts) > 0 {
		transport = c.arg(0)
	}
	switch {
	case transport != value.Null:
		return !spellsStdio(c.at) // a variable's default says nothing of what the user picks
	case f.src.lang == syntax.Go:
		return name == "Start" && known.ServesMCP(owner) && len(c.args) == 1 || strings.HasPrefix(f.word(c.arg(0)), ":")
	}
	return c.option("port") != value.Null
}

// spellsStdio reports whether a call is given the word stdio itself.
func spellsStdio(call *syntax.Node) (found bool) {
	syntax.Walk(call, func(n *syntax.Node) bool {
		found = found || n.Kind == syntax.Str && n.Text == "stdio"
		return n == call || n.Kind == syntax.Pair || n.Kind == syntax.Map
	})
	return found
}
