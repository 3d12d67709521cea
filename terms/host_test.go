package terms

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/BurntSushi/toml"

	"trustwarden/internal/testutil"
	"trustwarden/redflags"
	"trustwarden/references"
)

// everyControl has a finding for each setting that terms can name.
func everyControl() Input {
	in := Input{Kind: "skill", SHA: strings.Repeat("a", 40)}
	for _, rule := range []string{"mcp-stdio", "skill-shell", "skill-allowed-tools", "permission-grant", "network-external"} {
		in.Findings = append(in.Findings, redflags.Finding{Rule: rule, Severity: redflags.Conditional,
			Details: map[string]string{"server": "db", "skill": "notes", "rule": "Bash", "host": "one.test"}})
	}
	return in
}

func TestControlsHaveTheTypeThatTheReferenceGives(t *testing.T) {
	data, err := references.Read("hosts.toml")
	if err != nil {
		t.Fatal(err)
	}
	var doc struct {
		Control []struct {
			Key, Type, URL, Phrase, Limits string
			Checked                        time.Time
		}
	}
	if err := toml.Unmarshal(data, &doc); err != nil {
		t.Fatal(err)
	}
	types := map[string]string{"extraKnownMarketplaces": "map"} // named by a term, but never a rule
	_, controls := Derive(everyControl())
	for _, c := range controls {
		switch c.Value.(type) {
		case bool:
			types[c.Setting] = "boolean"
		case []any:
			types[c.Setting] = "list"
		case map[string]any:
			types[c.Setting] = "map"
		}
	}
	if len(doc.Control) != len(types) {
		t.Errorf("the reference has %d controls, and terms use %v", len(doc.Control), types)
	}
	for _, c := range doc.Control {
		if c.Type != types[c.Key] || !strings.HasPrefix(c.URL, "https://") || c.Phrase == "" || c.Limits == "" || c.Checked.IsZero() {
			t.Errorf("%+v is incomplete, or its type is not %q", c, types[c.Key])
		}
	}
}

func TestAControlThatIsGoneIsNotNamed(t *testing.T) {
	list, controls := derive(everyControl(), parseHost("version = 1\n[[control]]\nkey = 'permissions.ask'"))
	if len(controls) != 1 || controls[0].Setting != "permissions.ask" {
		t.Errorf("got %v, want only permissions.ask", controls)
	}
	for _, term := range list {
		if term.ID == "skill-shell" && !strings.Contains(term.Text, "The host has no control for this alone.") {
			t.Errorf("skill-shell says %q", term.Text)
		}
	}
}

func TestBuiltInHostIsCurrent(t *testing.T) {
	data, err := os.ReadFile("../references/hosts.toml")
	if err != nil {
		t.Fatal(err)
	}
	testutil.CheckGenerated(t, "host_gen.go", "builtIn", decoded{string(data), parseHost(string(data))})
}
