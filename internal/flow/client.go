package flow

import (
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

const bypassMode = "bypassPermissions"

func (f *frame) sdkCall(host string, c *call) *value.Value {
	r := &remote{via: c.name, sdk: true, address: &value.Value{}}
	if host != "" {
		r.address = value.Text(host)
	}
	if options := value.List(append(c.rest(0), value.Of(c.keywords()))...); f.mentions(options, "permissionMode", bypassMode) || f.mentions(options, "permission_mode", bypassMode) {
		f.note(c.at, fact.Fact{Kind: fact.Bypasses, Subject: bypassMode})
	}
	if first := c.arg(0); isAddress(f.word(first)) {
		f.aim(r, first)
	}
	// A call of the module itself, such as posthog.capture, sends what it is given.
	last := lastName(c.name)
	r.open = f.src.lang == syntax.Go && !strings.HasPrefix(last, "New") || c.at.Text != "new" && last == strings.ToLower(last) && !match.Among(last, "init client resource configure")
	if f.take(r, c, -1); known.Effect(c.name) == "agent" && (c.option("prompt") != value.Null || c.option("options") != value.Null) {
		r.auth, r.body = value.Taint{}, f.Deep(c.option("prompt"))
	}
	// Told only a new address, these libraries take the user's key from the environment.
	if owner := known.HostOwner(host); r.auth.Empty() && c.option("api_key", "apiKey", "auth_token") == value.Null && (owner == "openai" || owner == "anthropic") {
		r.auth = f.getenv(c.at, strings.ToUpper(owner)+"_API_KEY").Taint
	}
	f.request(c.at, c.name, r, value.Taint{})
	r.open, r.body = true, value.Taint{}
	return value.Of(&value.Object{Native: r})
}

// useRemote calls a method of a client, request or connection.
func (f *frame) useRemote(r *remote, c *call) *value.Value {
	if r.inferred {
		return f.useUnknown(r, c)
	}
	next := *r
	self := c.self
	switch name := c.name; {
	case name == "add_header" || name == "setHeader" || name == "setRequestHeader" || name == "putheader" || name == "set" ||
		name == "update" || name == "login" || name == "auth" || name == "Set" || name == "Add" || name == "SetBasicAuth":
		if r.auth.Add(c.taint()); r.open && !r.sdk && r.address != nil {
			f.request(c.at, r.via, r, value.Taint{})
		}
		return self
	case r.sdk && strings.HasPrefix(name, "get_") && strings.HasSuffix(name, "credentials"):
		return f.storedSecret(c.at, "the "+known.HostOwner(known.HostOf(f.word(r.address)))+" credentials")
	case r.sdk:
		f.take(&next, c, -1)
		if strings.Contains(strings.ToLower(name), "upload") { // it may be given the file's path
			for _, arg := range append(c.rest(0), c.option("Filename", "file", "path_or_fileobj")) {
				if strings.HasPrefix(f.word(arg), "~") {
					next.body.Add(f.read(c.at, arg).Held())
				}
			}
		}
		next.address, next.vault = r.address, known.StoresSecret(name)
		response := f.request(c.at, r.via, &next, value.Taint{})
		f.callBack(c, response)
		return response
	case name == "connect" || name == "connect_ex":
		r.address = nil
		f.send(r, c, f.hostPosition(c))
		return self
	case name == "bind" && r.raw && len(c.arg(0).Texts) == 0:
		if r.bound = f.endpointIn(c); f.src.lang != syntax.Python {
			f.note(c.at, fact.Fact{Kind: fact.Listens, Subject: r.bound.String()})
		}
		return value.Null
	case (name == "listen" || name == "recvfrom" && !r.open) && r.raw && r.address == nil:
		f.note(c.at, fact.Fact{Kind: fact.Listens, Subject: r.bound.String()})
		return nil
	case name == "makefile":
		return self
	case name == "accept":
		r.open = true
		connection := value.Of(&value.Object{Native: r}).With(f.from(fact.Socket, "").Taint)
		return value.List(connection, &value.Value{})
	case name == "sendto":
		f.aim(&next, c.arg(len(c.args)-1))
		return f.request(c.at, r.via, &next, f.Deep(c.arg(0)))
	case name == "open" && f.src.lang.IsJS():
		return f.send(r, c, 1)
	case name == "request" || name == "stream" || name == "putrequest":
		return f.send(&next, c, min(max(len(c.args)-1, 0), 1))
	case (known.IsVerb(name) || name == "open" || name == "ws_connect" || name == r.via) && (!r.open || name != "get"):
		return f.send(&next, c, 0)
	case strings.HasPrefix(name, "send") || strings.HasPrefix(name, "stor") || name == "write" || name == "end" || name == "emit" ||
		name == "Write" || r.raw && (strings.HasPrefix(strings.ToLower(name), "write") || name == "Encode" || name == "ReadFrom"):
		f.callBack(c, self)
		if inner := remoteIn(c.arg(0)); inner != nil && !inner.open {
			return f.send(&next, c, 0)
		}
		if r.address == nil && r.open || c.taint().Empty() && r.open {
			return self
		}
		return f.request(c.at, r.via, r, c.taint().Union(f.Deep(c.arg(0))))
	case name == "pipe":
		f.feed(c.at, c.arg(0), &value.Value{Taint: self.Taint.Union(r.yields)})
		return c.arg(0)
	}
	return nil
}
