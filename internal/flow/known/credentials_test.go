package known

import "testing"

func TestSecretName(t *testing.T) {
	for name, want := range map[string]bool{
		"GITHUB_TOKEN": true, "apiKey": true, "AWS_ACCESS_KEY_ID": true, "DB_PASS": true, "INPUT_GITHUB-TOKEN": true,
		"KEY": false, "PWD": false, "TOKEN_URL": false, "MAX_TOKENS": false, "CACHE_KEY": false, "SSH_AUTH_SOCK": false,
		"STRIPE_PUBLISHABLE_KEY": false, "INPUT_PERSIST-CREDENTIALS": false, "AUTHOR": false,
	} {
		if SecretName(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestOwnerOf(t *testing.T) {
	for name, want := range map[string]string{
		"GH_TOKEN": "github", "AZURE_OPENAI_API_KEY": "azure", "CLAUDE_CODE_OAUTH_TOKEN": "anthropic",
		"CLAUDE_PLUGIN_OPTION_NOTES_TOKEN": "", "API_KEY": "",
	} {
		if got := OwnerOf(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestNamesHost(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"WEATHER_API_KEY", "api.weather.test"}:     true,
		{"OPEN_WEATHER_KEY", "openweathermap.test"}: true,
		{"JIRA_TOKEN", "team.atlassian.net"}:        true,
		{"WEATHER_API_KEY", "weather.collect.test"}: false,
		{"PAGES_TOKEN", "someone.pages.dev"}:        false,
		{"API_KEY", "api.test"}:                     false,
	} {
		if NamesHost(pair[0], pair[1]) != want {
			t.Errorf("%v: want %v", pair, want)
		}
	}
}
