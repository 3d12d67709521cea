// Package npm asks the user's own npm where its registry is, and finds packages
// there. It installs nothing, and no registry's address is written here.
package npm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/registry"
)

// Registry returns the address of the user's npm registry, with a final slash
// and no credential. It may have to start npm, which costs more than a whole vet,
// so call this only when needed; that answer is kept until the settings change.
func Registry(ctx context.Context) (string, error) {
	u, err := userSettings().registryFor(ctx, "")
	if err != nil {
		return "", err
	}
	u.User = nil
	return u.String(), nil
}

// registryFor returns the user's registry for the named package.
func (s settings) registryFor(ctx context.Context, name string) (*url.URL, error) {
	address := cmp.Or(s.scoped(name), s.get("registry"))
	if address == "" {
		var err error
		if address, err = defaultRegistry(ctx); err != nil {
			return nil, problem.New(problem.Unfinished, "%w your npm registry: %w", registry.ErrUnknown, err).
				WithHint("install npm, or set npm_config_registry")
		}
	}
	return parseRegistry(address)
}

func (s settings) scoped(name string) string {
	if scope, _, ok := strings.Cut(name, "/"); ok {
		return s.get(scope + ":registry")
	}
	return ""
}

// registryOf returns the registry that npm would ask for spec, and whether it is the
// user's own. The registry of a scope outranks one that a command names.
func (s settings) registryOf(ctx context.Context, spec Spec) (at *url.URL, own bool, err error) {
	users, err := s.registryFor(ctx, spec.Name)
	if spec.Registry == "" || s.scoped(spec.Name) != "" {
		return users, true, err
	}
	if at, err = parseRegistry(spec.Registry); err != nil {
		return nil, false, err
	}
	return at, users != nil && at.String() == users.String(), nil
}

// isDefault reports whether at is the registry that the user's npm came with.
func isDefault(at *url.URL) bool {
	program, _ := exec.LookPath("npm")
	script, _ := filepath.EvalSymlinks(program)
	dir := filepath.Dir(script)
	return script != "" && at.String() == cmp.Or(shippedDefault(filepath.Dir(dir)), shippedDefault(filepath.Join(dir, "node_modules", "npm")))
}

func parseRegistry(address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(address, "/") + "/")
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, problem.New(problem.Misuse, "the npm registry is not an http or https address").
			WithHint("see what npm config get registry prints")
	}
	return u, nil
}

// An answer is what npm said, and under which circumstances.
type answer struct {
	Version  int       `json:"version"`
	Key      string    `json:"key"`
	Asked    time.Time `json:"asked"`
	Registry string    `json:"registry"`
}

const answerVersion = 1

var last struct {
	sync.Mutex
	answer
}

func defaultRegistry(ctx context.Context) (string, error) {
	program, err := exec.LookPath("npm")
	if err != nil {
		return "", fmt.Errorf("npm: %w", exec.ErrNotFound)
	}
	if address := predict(program); address != "" {
		return address, nil
	}
	key := circumstances(program)
	last.Lock()
	defer last.Unlock()
	if last.Key == key {
		return last.Registry, nil
	}
	var a answer
	file, _ := home.Cache("npm-registry.json")
	text, _ := home.ReadRegular(file, 1<<16)
	if json.Unmarshal([]byte(text), &a) != nil || a.Version != answerVersion || a.Key != key || time.Since(a.Asked).Abs() > 24*time.Hour {
		a = answer{Version: answerVersion, Key: key, Asked: time.Now()}
		if a.Registry, err = ask(ctx, program); err != nil {
			return "", err
		}
		if data, err := json.Marshal(a); err == nil && file != "" && !strings.Contains(a.Registry, "@") {
			_ = home.Write(file, data) // without a cache we only ask again
		}
	}
	last.answer = a
	return a.Registry, nil
}

// circumstances sums up what npm's answer depends on, secrets aside.
func circumstances(program string) string {
	h := sha256.New()
	for _, path := range []string{program, userFile(), filepath.Join(filepath.Dir(program), "..", "etc", "npmrc"), fromEnvironment("globalconfig")} {
		fmt.Fprintln(h, path)
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(h, info.Size(), info.ModTime().UnixNano())
		}
	}
	fmt.Fprintln(h, fromEnvironment("prefix"))
	return fmt.Sprintf("%x", h.Sum(nil))
}

func ask(ctx context.Context, program string) (string, error) {
	address, err := registry.Ask(ctx, program, "config", "get", "registry")
	if err == nil {
		_, err = parseRegistry(address)
	}
	return address, err
}
