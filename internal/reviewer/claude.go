package reviewer

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/home"
)

// askClaude runs claude -p with no tools, settings, hooks, servers or memory.
func (m *Model) askClaude(ctx context.Context, q Question) (string, error) {
	argv := []string{
		"claude", "-p", "--safe-mode", "--restricted", "--tools", "", "--strict-mcp-config", "--disable-slash-commands",
		"--permission-mode", "dontAsk", "--permission-prompts", "none", "--no-session-persistence",
		"--system-prompt", promptWord, "--output-format", "json", "--json-schema", schemaWord,
	}
	if m.Model != "" {
		argv = append(argv, "--model", m.Model)
	}
	// Without the first, an @path in the candidate's text would attach a local file.
	env := []string{"CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
	settings := claudeSettings()
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if matches(name, "*KEY *TOKEN* *SECRET* *PASSPHRASE *HEADERS HTTP*_PROXY http*_proxy") {
			m.hide(settings[name])
		}
		env = append(env, name+"="+settings[name])
	}
	return m.run(ctx, argv, env, q)
}

// reachVariables are those by which claude finds its sign-in and its service.
const reachVariables = `HOME USERPROFILE USER CLAUDE_CONFIG_DIR ANTHROPIC_* CLAUDE_CODE_OAUTH_TOKEN
	HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy
	NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR CLAUDE_CODE_CERT_STORE CLAUDE_CODE_CLIENT_CERT CLAUDE_CODE_CLIENT_KEY*`

// clouds are the other services that claude can be set to use. It gets a cloud's variables only when it is.
var clouds = []struct{ name, key, variables string }{
	{"Amazon Bedrock", "BEDROCK", "AWS_*"},
	{"Google Vertex AI", "VERTEX", "CLOUD_ML_REGION VERTEX_REGION_* GOOGLE_APPLICATION_CREDENTIALS GOOGLE_CLOUD_PROJECT GCLOUD_PROJECT CLOUDSDK_*"},
	{"Microsoft Foundry", "FOUNDRY", "AZURE_*"},
}

// claudeSettings returns the user's values of those variables. As in claude itself, the
// "env" of their settings file counts too, though the child is told to load no settings.
func claudeSettings() map[string]string {
	all := map[string]string{}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		all[name] = value
	}
	userHome, _ := os.UserHomeDir() // without one the path is relative, and is not read
	if file := filepath.Join(cmp.Or(all["CLAUDE_CONFIG_DIR"], filepath.Join(userHome, ".claude")), "settings.json"); filepath.IsAbs(file) {
		text, _ := home.ReadRegular(file, 1<<20) // most users have none
		if doc, err := data.Parse(data.JSON, text); err == nil {
			for _, field := range doc.Root.Get("env").Fields() {
				all[field.Key] = field.Value.Text()
			}
		}
	}
	wanted := []string{reachVariables}
	for _, cloud := range clouds {
		if isOn(all["CLAUDE_CODE_USE_"+cloud.key]) {
			wanted = append(wanted, "CLAUDE_CODE_USE_"+cloud.key, "CLAUDE_CODE_SKIP_"+cloud.key+"_AUTH", cloud.variables)
		}
	}
	maps.DeleteFunc(all, func(name, value string) bool { return value == "" || !matches(name, strings.Join(wanted, " ")) })
	return all
}

// claudeService names who gets a question under those settings.
func claudeService(settings map[string]string) string {
	name, address := "Anthropic", settings["ANTHROPIC_BASE_URL"]
	for _, cloud := range slices.Backward(clouds) { // of several, claude takes the first
		if isOn(settings["CLAUDE_CODE_USE_"+cloud.key]) {
			name, address = cloud.name, settings["ANTHROPIC_"+cloud.key+"_BASE_URL"]
		}
	}
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		return u.Host
	}
	return name
}

func isOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

func matches(name, patterns string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		ok, _ := path.Match(pattern, name) // the patterns are ours
		return ok
	})
}

// An envelope is what claude -p prints, whatever its exit code.
type envelope struct {
	Type, Subtype, Result string
	IsError               bool            `json:"is_error"`
	StopReason            string          `json:"stop_reason"`
	Answer                json.RawMessage `json:"structured_output"`
}

func envelopeIn(output string) (e envelope, ok bool) {
	ok = json.Unmarshal([]byte(output), &e) == nil && e.Type == "result"
	return e, ok
}

// complaint returns the message of an envelope that reports an error, such as "Not logged in".
func complaint(output string) string {
	if e, ok := envelopeIn(output); ok && e.IsError && e.StopReason != "refusal" {
		return cmp.Or(e.Result, e.Subtype)
	}
	return ""
}

// unwrap takes the answer out of an envelope. Any other output is the answer itself.
func (m *Model) unwrap(output string) (string, error) {
	switch e, ok := envelopeIn(output); {
	case !ok:
		return output, nil
	case e.StopReason == "refusal":
		return "", errRefused
	case e.Subtype != "success" || e.IsError || e.Answer == nil:
		return "", fmt.Errorf("%w: it ended in %q without one", errGarbled, m.quote(e.Subtype))
	default:
		return string(e.Answer), nil
	}
}
