package host

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/files/match"
	"trustwarden/internal/files/secret"
)

// A Server is the declaration of an MCP server, in no host's dialect.
type Server struct {
	Name      string
	Command   []string
	URL       string
	Transport string // "sse", or "" for the usual one
	Env       map[string]string
	Headers   map[string]string
	Extra     map[string]any // the other keys, as written
}

// serversFile is the name under which servers are declared, unless they came in another format.
const serversFile = ".mcp.json"

// Declaration returns servers as the text of a [serversFile], which [Parse] reads back.
func Declaration(servers []Server, inputs any) string {
	return jsonBlock("mcpServers", servers, claudeKeys, inputs) + "\n"
}

// Declaration returns the file by which a host would load a copy that is only declared, or "".
func (c Copy) Declaration() (file, text string) {
	switch {
	case c.Package != "":
		return opencodeFile, block(object{{"plugin", []string{c.Package}}}) + "\n"
	case c.Server == nil:
		return "", ""
	}
	return serversFile, Declaration([]Server{c.Server.WithoutValues()}, nil)
}

// WithoutValues is for a server that the user did not hand over. It lacks each
// variable's and header's value that says nothing of what would run, since any may be a secret.
func (s Server) WithoutValues() Server {
	s.Env = blanked(s.Env, func(value string) bool {
		isSwitch := len(value) <= len("65535") && strings.Trim(value, "0123456789") == "" || match.Among(strings.ToLower(value), "true false")
		return isSwitch || strings.IndexAny(value, "/.~-!") == 0 || strings.Contains(value, " ") || strings.Contains(value, "://") || isVariable(value)
	})
	s.Headers = blanked(s.Headers, func(value string) bool { return strings.HasPrefix(value, "!") || isVariable(value) })
	return s
}

func isVariable(value string) bool {
	return strings.Contains(" "+value, " $") || strings.Contains(value, "${") || strings.Contains(value, "{env:") || strings.Contains(value, "{file:")
}

func blanked(pairs map[string]string, keep func(value string) bool) map[string]string {
	kept := map[string]string{}
	for name, value := range pairs {
		if kept[name] = value; !keep(value) {
			kept[name] = secret.Blank
		}
	}
	return kept
}

func declare(servers ...Server) Install {
	for i, s := range servers {
		if len(s.Command) == 0 && s.URL == "" {
			return faulty(OfServers, "it gives neither a command nor an address")
		}
		servers[i].Name = cmp.Or(s.Name, s.likelyName())
	}
	return Install{Kind: OfServers, Servers: servers, File: serversFile, Text: Declaration(servers, nil)}
}

// declareJSON reads one server's own object. Some links wrap it all the same.
func declareJSON(name, text string) Install {
	doc, err := data.Parse(data.JSON, text)
	if err != nil {
		return faulty(OfServers, "its server "+err.Error())
	}
	servers := []Server{readServer(name, doc.Root)}
	if _, wrapped := findServers(doc.Root); !isServer(doc.Root) && len(wrapped) > 0 {
		servers = wrapped
	}
	in := declare(servers...)
	in.Inputs = plain(doc.Root.Get("inputs"))
	return in
}

// serverAdded reads NAME (URL | COMMAND...), with the flags that hosts share.
func serverAdded(l Line) Server {
	s := Server{Name: l.Operand(0), Env: l.pairs("--env", "="), Headers: l.pairs("--header", ":")}
	transport := l.Value("--transport")
	switch isRemote := transport != "" && transport != "stdio" || strings.HasPrefix(l.Operand(1), "http") && isAddress(l.Operand(1)); {
	case isRemote && transport == "sse":
		s.URL, s.Transport = l.Operand(1), transport
	case isRemote:
		s.URL = l.Operand(1)
	case len(l.Operands) > 1:
		s.Command = l.Operands[1:]
	}
	return s
}

func address(n *data.Node) string {
	return cmp.Or(n.Get("url").Text(), n.Get("httpUrl").Text(), n.Get("serverUrl").Text())
}

func isServer(n *data.Node) bool { return len(n.Get("command").Strings()) > 0 || address(n) != "" }

// splitLauncher takes apart a whole command line that stands for the program, as Cursor allows.
func splitLauncher(command []string) []string {
	if len(command) > 0 && isLauncher(strings.Fields(command[0])) && !strings.ContainsAny(command[0], "\"'\\;&|`()<>") {
		return append(strings.Fields(command[0]), command[1:]...)
	}
	return command
}

func readServer(name string, n *data.Node) Server {
	s := Server{
		Name: cmp.Or(name, n.Get("name").Text()), URL: address(n), Command: append(n.Get("command").Strings(), n.Get("args").Strings()...),
		Env: cmp.Or(n.Get("env"), n.Get("environment")).StringMap(), Headers: cmp.Or(n.Get("headers"), n.Get("http_headers")).StringMap(),
	}
	if n.Get("command") == nil {
		s.Command = nil
	}
	s.Command = splitLauncher(s.Command)
	if n.Get("type").Text() == "sse" {
		s.Transport = "sse"
	}
	for _, f := range n.Fields() {
		if !match.Among(f.Key, "name type command args env environment url httpUrl serverUrl headers http_headers inputs") && f.Value.Kind() != data.Null {
			if s.Extra == nil {
				s.Extra = map[string]any{}
			}
			s.Extra[f.Key] = plain(f.Value)
		}
	}
	return s
}

// plain returns n in the types that encoding/json decodes to, without its nulls, which TOML lacks.
func plain(n *data.Node) any {
	switch n.Kind() {
	case data.String:
		return n.Text()
	case data.Bool:
		return n.True()
	case data.Number:
		if json.Valid([]byte(n.Text())) {
			return json.Number(n.Text())
		}
		return n.Text()
	case data.List:
		items := []any{}
		for _, item := range n.Items() {
			if value := plain(item); value != nil {
				items = append(items, value)
			}
		}
		return items
	case data.Map:
		members := map[string]any{}
		for _, f := range n.Fields() {
			if value := plain(f.Value); value != nil {
				members[f.Key] = value
			}
		}
		return members
	}
	return nil
}

// likelyName is for a server that was given none. It is only a label.
func (s Server) likelyName() string {
	if u, err := url.Parse(s.URL); err == nil && u.Hostname() != "" {
		return strings.ReplaceAll(u.Hostname(), ".", "-")
	}
	for i := 1; i < len(s.Command); i++ {
		word, before := s.Command[i], s.Command[i-1]
		isValue := strings.HasPrefix(before, "-") && !strings.Contains(before, "=") && !match.Among(before, "-y --yes -q --quiet -i -it -t -d --rm --init")
		if !isValue && !strings.HasPrefix(word, "-") && !match.Among(word, "run tool dlx exec x container") {
			name := path.Base(word)
			return name[:strings.IndexAny(name+"@", "@:=[")]
		}
	}
	return "server"
}
