package flow

import (
	"cmp"
	"slices"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A remote is a client, request or connection that is being put together.
type remote struct {
	via        string       // the library that made it
	address    *value.Value // nil until it is told one
	proxy      string       // another's machine, which the code names, through which it goes
	bound      endpoint     // of a socket
	auth, body value.Taint
	yields     value.Taint // of what comes back
	client     bool        // one of the user's own programs, on its usual host
	vault      bool        // this call of it stores a secret
	raw        bool        // a socket, whose other end may be a person at a keyboard
	sdk        bool        // every method of it sends
	inferred   bool        // a library that we do not know made it, so it may be no connection at all
	mayBeFile  bool        // it is told one word that is not known, which is as likely a file as a port
	open       bool        // it has connected, so what it yields is the other end's
}

var payloadSources = []fact.Source{
	fact.Secret, fact.SecretFile, fact.Dotenv, fact.Environment, fact.Private, fact.HomeFile, fact.Prompt, fact.Clipboard,
}

// request notes that r is sent with more in its body, and returns the response.
func (f *frame) request(at *syntax.Node, via string, r *remote, body value.Taint) *value.Value {
	f.effects++
	found := fact.Fact{Kind: fact.Request, Subject: via, Client: r.client, Vault: r.vault, Inferred: r.inferred || r.mayBeFile}
	address := r.address
	if address == nil {
		address = &value.Value{}
	}
	f.sinks++
	for _, text := range f.Texts(address) {
		if host := known.HostOf(text); !isLocalPath(text) {
			if !slices.Contains(found.Hosts, host) {
				found.Hosts = append(found.Hosts, host)
			}
			found.Computed = found.Computed || host == "" && f.isComputed(address, text, r.auth.Union(r.body).Union(body)) ||
				strings.HasPrefix(host, "*.") && f.picksAccount(address, text, host)
		}
		if known.Suspect(text) != "" {
			found.Address = text
		}
	}
	proxy := f.proxyOf(r)
	found.Contained = proxy == "" && !found.Computed && f.staysWithUser(address)
	if len(found.Hosts) == 0 {
		return &value.Value{} // a page that asks its own server, or a file: address
	}
	if text, ok := address.Constant(); ok && known.HostOf(text) != "" && address.Taint.Has(fact.Decoded) && isAddress(text) {
		f.noteObfuscated(at, address.Taint)
	}
	for _, origin := range address.Held().Origins(fact.Setting) {
		found.Settings = append(found.Settings, origin.Name)
	}
	f.act()
	f.requested = f.requested || !f.idle && f.guards == 0
	f.noteRequest(at, found, address, body.Union(r.body), r.auth.Union(address.Held()))
	if text := f.word(address); isMetadata(found.Hosts[0]) && (strings.Contains(text, "credentials") || strings.Contains(text, "/token")) {
		return &value.Value{Taint: f.Mark(fact.Origin{Source: fact.SecretFile, Name: "the machine's cloud credentials", Owner: "several"})}
	}
	if r.raw {
		return f.from(fact.Socket, found.Hosts[0])
	}
	response := &value.Value{}
	for i, host := range found.Hosts { // a harmless first choice must not speak for the others
		if i == 0 || host != "" {
			response.Taint.Add(f.downloaded(at, host, address))
		}
	}
	if proxy != "" {
		response.Taint.Add(f.downloaded(at, proxy, address).Weaken(value.Guessed))
	}
	return response
}

// picksAccount reports whether the code has a hand in the name of an account at a cloud, which is then not just the user's.
func (f *frame) picksAccount(address *value.Value, text, host string) bool {
	authority, _ := known.Authority(text)
	if owner, _ := known.Rented(host); owner == "" || known.IsRegional(owner, value.Fill(authority, '*')) {
		return false
	}
	account, _, _ := strings.Cut(authority, ".")
	return strings.TrimFunc(account, value.IsHole) != "" || f.isComputed(address, account, value.Taint{})
}

// isMetadata reports whether a host is where a cloud tells a machine about itself.
func isMetadata(host string) bool {
	return strings.HasPrefix(host, "169.254.") || strings.HasPrefix(host, "metadata.") && known.Internal(host)
}

func isLocalPath(text string) bool {
	for _, prefix := range []string{"/", "./", "../", "file:", "data:", "blob:", "unix:", "~/", `\\.\pipe\`} {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// configure sorts one option of a client or request into address, authentication or body.
func (f *frame) configure(r *remote, key string, v *value.Value) {
	switch key = strings.ToLower(strings.ReplaceAll(key, "_", "")); key {
	case "url", "uri", "host", "hostname", "baseurl", "prefixurl", "apihost", "apibase", "endpoint", "endpointurl", "azureendpoint", "dsn":
		if r.sdk && (r.open || key == "url" || key == "uri") {
			r.body.Add(v.Held()) // an address that the service is told about
		} else {
			f.aim(r, v)
		}
	case "proxies", "proxy", "agent", "dispatcher":
		r.proxy = cmp.Or(f.proxyIn(v), r.proxy)
	case "timeout", "signal", "verify", "method", "env", "options", "ca", "port":
	default:
		if isBodyOption(key) || r.sdk && r.open && !known.SecretName(key) && !strings.Contains(key, "header") {
			r.body.Add(f.Deep(v))
		} else {
			r.auth.Add(f.Deep(v))
		}
	}
}

func isBodyOption(key string) bool {
	return slices.Contains([]string{"data", "json", "body", "files", "form", "content", "formdata", "payload"}, key)
}

// aim gives r an address. A path is added to the address that it has.
func (f *frame) aim(r *remote, address *value.Value) {
	if isList(address) { // a host and a port
		address = f.position(address, 0)
	}
	switch {
	case address == value.Null:
	case r.address == nil || slices.ContainsFunc(address.Texts, isAddress):
		r.address = address
	case r.sdk && !r.open && len(address.Texts) == 0:
		r.address = address
	default:
		r.address = r.address.With(address.Held())
	}
}

// take reads the arguments of a call into r. The one at the position address is that.
func (f *frame) take(r *remote, c *call, address int) {
	for i, arg := range c.args {
		inner := remoteIn(arg)
		switch {
		case i < address || isCallable(arg):
		case inner != nil && !inner.open:
			r.auth, r.body = r.auth.Union(inner.auth), r.body.Union(inner.body)
			if inner.address != nil {
				f.aim(r, inner.address)
			}
		case isOptions(arg):
			r.auth.Add(arg.Taint)
			f.takeOptions(r, arg.Objs, i > address)
		case i == address:
			f.aim(r, arg)
		case r.sdk && !r.open || f.isOptionsPosition(c, i, address):
			r.auth.Add(f.Deep(arg))
		default:
			r.body.Add(f.Deep(arg))
		}
	}
	f.takeOptions(r, []*value.Object{c.keywords()}, false)
}

// isOptionsPosition reports whether an argument is the options of a call that has no place for a body.
func (f *frame) isOptionsPosition(c *call, i, address int) bool {
	return i > address && (f.src.lang.IsJS() && !sendsBody(c.name) || f.src.lang == syntax.Python && i > address+1)
}

func sendsBody(name string) bool {
	switch lastName(name) {
	case "post", "put", "patch", "sendBeacon":
		return true
	}
	return false
}

// isOptions tells a request's options from the data that axios.post takes in the same place.
func isOptions(v *value.Value) bool {
	if len(v.Texts) > 0 || len(v.Objs) == 0 || v.Objs[0].List {
		return false
	}
	for key := range v.Objs[0].Fields() {
		switch key {
		case "headers", "method", "body", "hostname", "host", "url", "baseURL", "baseUrl", "params", "auth", "apiKey", "dsn", "port", "json":
			return true
		}
	}
	return false
}

func (f *frame) takeOptions(r *remote, options []*value.Object, aimed bool) {
	for _, o := range options {
		for key, v := range o.Fields() {
			if aimed && (key == "url" || key == "host") && !r.sdk {
				key = "data"
			}
			f.configure(r, key, v)
		}
		if o.Rest != nil {
			r.auth.Add(o.Rest.Held())
		}
	}
}

func remoteIn(v *value.Value) *remote {
	for _, o := range v.Objs {
		if r, ok := o.Native.(*remote); ok {
			return r
		}
	}
	return nil
}

// send makes the request that a call describes, and returns the response, which can also be written to.
func (f *frame) send(r *remote, c *call, address int) *value.Value {
	if f.take(r, c, address); namesSocketFile(c, r.raw) {
		r.address = value.Text("unix:")
	}
	r.mayBeFile = r.raw && f.src.lang.IsJS() && address == 0 && len(c.arg(0).Objs) == 0 && value.Blank(f.word(c.arg(0)))
	response := f.request(c.at, r.via, r, value.Taint{})
	r.open, r.yields, response.Objs = true, response.Taint, []*value.Object{{Native: r}}
	f.callBack(c, response)
	return response
}

func (f *frame) networkCall(effect string, c *call) *value.Value {
	r := &remote{via: c.name}
	switch effect {
	case "request", "connect":
		return f.send(r, c, 0)
	case "request-method":
		return f.send(r, c, 1)
	case "request-context":
		return f.send(r, c, 2)
	case "lookup":
		f.aim(r, c.arg(0))
		return f.request(c.at, c.name, r, c.arg(0).Held())
	case "dial":
		r.raw = true
		return f.send(r, c, f.hostPosition(c))
	case "client", "socket":
		if r.raw = effect == "socket"; !r.raw {
			f.take(r, c, 0)
		} else if slices.Contains(c.arg(0, "family").Refs, "socket.AF_UNIX") {
			return &value.Value{}
		}
		return value.Of(&value.Object{Native: r})
	case "serve":
		r.raw, r.open = true, true
		f.callBack(c, value.Of(&value.Object{Native: r}).With(f.from(fact.Socket, "").Taint))
		return &value.Value{}
	case "download":
		target := f.either(c.arg(1, "filename", "out"), value.Null)
		if target == value.Null {
			target = f.temporary()
		}
		f.aim(r, c.arg(0, "url"))
		f.write(c.at, target, f.request(c.at, c.name, r, value.Taint{}))
		return value.List(target, &value.Value{})
	case "redirect":
		if origins := c.arg(0).Held().Origins(fact.Socket); len(origins) > 0 {
			f.note(c.at, fact.Fact{Kind: fact.RemoteShell, Subject: origins[0].Name})
		}
		return value.Null
	}
	return nil
}

// hostPosition says where the host is: Node has the port first, and Go the protocol.
func (f *frame) hostPosition(c *call) int {
	if f.src.lang != syntax.Python && len(c.args) > 1 && !isCallable(c.args[1]) {
		return 1
	}
	return 0
}
