package terms

import (
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"trustwarden/internal/flow/known/frozen"
	"trustwarden/references"
)

//go:generate go test -run TestBuiltInHostIsCurrent -freeze

// A host is the controls that references/hosts.toml carries, by key.
type host struct{ byKey frozen.Map[hostControl] }

type hostControl struct {
	Key    string `toml:"key"`
	Limits string `toml:"limits"`
}

// A decoded is a reference that was read ahead of time, which spares every vet that work.
type decoded struct {
	text string
	host host
}

// hostControls reads the reference once. If it cannot be read no control is
// known, and each term says that the host has none.
var hostControls = sync.OnceValue(func() host {
	data, err := references.Read("hosts.toml")
	switch {
	case err != nil:
		return host{}
	case string(data) == builtIn.text:
		return builtIn.host
	}
	return parseHost(string(data))
})

func parseHost(text string) host {
	var doc struct {
		Version  int           `toml:"version"`
		Controls []hostControl `toml:"control"`
	}
	if _, err := toml.Decode(text, &doc); err != nil || doc.Version != 1 {
		return host{}
	}
	h := map[string]hostControl{}
	for _, c := range doc.Controls {
		h[c.Key] = c
	}
	return host{frozen.From(h)}
}

func (h host) has(key string) bool { return h.byKey.Get(key).Key != "" }

// Settings merges controls into a fragment of the host's settings.json.
func Settings(controls []Control) map[string]any {
	settings := map[string]any{}
	for _, c := range controls {
		value := c.Value
		for _, key := range slices.Backward(strings.Split(c.Setting, ".")) {
			value = map[string]any{key: value}
		}
		merge(settings, value)
	}
	for key, value := range settings {
		settings[key] = deduplicate(value)
	}
	return settings
}

// merge joins lists and maps as the host does across its files. It copies
// whatever it takes from next.
func merge(into, next any) any {
	switch next := next.(type) {
	case []any:
		list, _ := into.([]any)
		return append(list, next...)
	case map[string]any:
		object, ok := into.(map[string]any)
		if !ok {
			object = map[string]any{}
		}
		for key, value := range next {
			object[key] = merge(object[key], value)
		}
		return object
	}
	return next
}

func deduplicate(value any) any {
	switch value := value.(type) {
	case []any:
		return distinct(value, func(item any) any { return item })
	case map[string]any:
		for key, inner := range value {
			value[key] = deduplicate(inner)
		}
	}
	return value
}
