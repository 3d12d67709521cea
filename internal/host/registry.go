package host

import (
	"cmp"
	"fmt"
	"strings"

	"trustwarden/internal/files/data"
)

// registryEntry reads a server.json as the declarations that a client would make of it.
func registryEntry(n *data.Node) Install {
	name := n.Get("name").Text()
	name = name[strings.LastIndexByte(name, '/')+1:]
	var servers []Server
	var ignored []string
	for _, p := range n.Get("packages").Items() {
		s := Server{Env: registryValues(p.Get("environmentVariables"))}
		id, version := p.Get("identifier").Text(), p.Get("version").Text()
		var launcher []string
		switch kind := cmp.Or(p.Get("registryType"), p.Get("registry_type")).Text(); kind {
		case "npm":
			launcher, id = []string{"npx", "-y"}, strings.TrimSuffix(id+"@"+version, "@")
		case "pypi":
			launcher, id = []string{"uvx"}, strings.TrimSuffix(id+"=="+version, "==")
		case "oci":
			launcher = []string{"docker", "run", "-i", "--rm"}
			for _, pair := range p.Get("environmentVariables").Items() {
				launcher = append(launcher, "-e", pair.Get("name").Text())
			}
			if version != "" && !strings.Contains(id[strings.LastIndexByte(id, '/')+1:], ":") {
				id += ":" + version
			}
		default:
			ignored = append(ignored, "its "+kind+" package")
			continue
		}
		s.Command = append(append(registryArguments(launcher, p.Get("runtimeArguments")), id), registryArguments(nil, p.Get("packageArguments"))...)
		servers = append(servers, s)
	}
	for _, remote := range n.Get("remotes").Items() {
		s := readServer("", remote)
		servers = append(servers, Server{URL: s.URL, Transport: s.Transport, Headers: registryValues(remote.Get("headers"))})
	}
	for i := range servers {
		if servers[i].Name = name; i > 0 {
			servers[i].Name = fmt.Sprintf("%s-%d", name, i+1)
		}
	}
	in := declare(servers...)
	if in.Installer, in.Ignored = "a server.json", ignored; len(servers) == 0 {
		in.Fault = "it lists no npm, PyPI or OCI package, and no address"
	}
	return in
}

// registryValue leaves what the user must supply as a variable.
func registryValue(n *data.Node) string {
	name := strings.ToUpper(strings.ReplaceAll(strings.TrimLeft(cmp.Or(n.Get("name"), n.Get("valueHint")).Text(), "-"), "-", "_"))
	return cmp.Or(n.Get("value").Text(), n.Get("default").Text(), "${"+name+"}")
}

func registryValues(list *data.Node) map[string]string {
	values := map[string]string{}
	for _, n := range list.Items() {
		values[n.Get("name").Text()] = registryValue(n)
	}
	return values
}

func registryArguments(words []string, list *data.Node) []string {
	for _, n := range list.Items() {
		if cmp.Or(n.Get("value"), n.Get("default")) == nil && !n.Get("isRequired").True() {
			continue
		}
		if n.Get("type").Text() == "named" {
			words = append(words, n.Get("name").Text())
		}
		words = append(words, registryValue(n))
	}
	return words
}
