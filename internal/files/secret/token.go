package secret

import "strings"

// A tokenFormat is a credential that shows its issuer in its first bytes.
type tokenFormat struct {
	kind     string
	prefixes string // separated by spaces
	least    int    // the length of what follows the prefix
	most     int
	extra    string // what that may hold besides letters and digits
}

var tokenFormats = [...]tokenFormat{
	{"GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", 30, 255, ""},
	{"GitHub token", "github_pat_", 40, 255, "_"},
	{"GitLab token", "glpat- gldt- glrt- glptt-", 20, 255, "_-"},
	{"AWS access key", "AKIA ASIA", 16, 16, ""},
	{"Google API key", "AIza", 35, 35, "_-"},
	{"Google OAuth secret", "GOCSPX- ya29.", 24, maxValue, "_-"},
	{"Anthropic API key", "sk-ant-", 24, 255, "_-"},
	{"model API key", "sk-proj- sk-svcacct- sk-admin- sk-or-", 32, 255, "_-"},
	{"model API key", "sk- gsk_ xai- pplx-", 32, 255, ""},
	{"Hugging Face token", "hf_", 30, 40, ""},
	{"Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp-", 20, 255, "-"},
	{"Slack webhook", "hooks.slack.com/services/", 40, 255, "/"},
	{"Discord webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", 60, 255, "/_-"},
	{"Stripe key", "sk_live_ rk_live_ sk_test_ whsec_", 20, 255, ""},
	{"npm token", "npm_", 36, 36, ""},
	{"PyPI token", "pypi-AgE", 50, maxValue, "_-"},
	{"Docker token", "dckr_pat_", 24, 255, "_-"},
	{"SendGrid key", "SG.", 60, 70, "_-."},
	{"Shopify token", "shpat_ shpss_ shpca_ shppa_", 32, 32, ""},
	{"DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", 64, 64, ""},
	{"Databricks token", "dapi", 32, 32, ""},
	{"Linear key", "lin_api_", 32, 64, ""},
	{"Notion token", "ntn_", 40, 64, ""},
	{"Supabase token", "sbp_ sb_secret_", 30, 64, "_-"},
	{"Sentry token", "sntrys_ sntryu_", 40, maxValue, "_+/="},
	{"Grafana token", "glsa_ glc_", 32, maxValue, "_+/="},
	{"Vault token", "hvs.", 24, 255, "_-"},
	{"Atlassian token", "ATATT3", 100, 255, "_-="},
	{"age key", "AGE-SECRET-KEY-1", 58, 58, ""},
	{signedToken, "eyJhbGci eyJ0eXAi eyJraWQi", 40, maxValue, "_-."},
}

const signedToken = "signed web token"

// prefixOf returns the prefix of t that text starts with, or "".
func (t tokenFormat) prefixOf(text string) string {
	for prefix := range strings.FieldsSeq(t.prefixes) {
		if strings.HasPrefix(text, prefix) {
			return prefix
		}
	}
	return ""
}

func (s *scanner) token(t tokenFormat, start int) {
	// A letter before it makes it part of a word or of base64, unless it ends \n, %20 or \u003d.
	isBack := func(n int, mark string) bool { return start >= n && strings.HasPrefix(s.text[start-n:], mark) }
	if start > 0 && alphanumeric(s.text[start-1]) && !isBack(2, `\`) && !isBack(3, "%") && !isBack(6, `\u`) {
		return
	}
	prefix := t.prefixOf(s.text[start:])
	if prefix == "" {
		return
	}
	end := s.run(start+len(prefix), t.extra)
	body := s.text[start+len(prefix) : end]
	switch {
	case len(body) > t.most:
		s.done = end
	case len(body) >= t.least:
		// API descriptions show whole web tokens, which soon expire, as examples.
		shown := t.kind == signedToken && strings.Contains(s.text[max(start-16, 0):start], "example")
		s.hide(start, end, !shown && isIssued(t, body), t.kind)
		s.spans[len(s.spans)-1].formatted = true
	case len(body) >= pieceSize && cutAfter(s.text[end:]) && isRandom(body):
		s.hide(start, end, false, "")
	}
}

func isIssued(t tokenFormat, body string) bool {
	if t.kind == signedToken {
		// The payload of the sample that every tutorial shows starts {"sub":"1234567890.
		parts := strings.Split(body, ".")
		return len(parts) == 3 && len(parts[2]) >= 40 && !isPlaceholder(parts[2]) && !strings.HasPrefix(parts[1], "eyJzdWIiOiIxMjM0NTY3ODkw")
	}
	const capitalsOnly = 16 // too short and too plain to tell from words
	if t.most == capitalsOnly {
		return body == strings.ToUpper(body) && !isPlaceholder(body)
	}
	return !isPlaceholder(body) && changes(body)*6 >= len(body)
}

// isFormatted reports whether value is left to its own format's finder.
func isFormatted(value string) bool {
	for _, t := range tokenFormats {
		if prefix := t.prefixOf(value); prefix != "" {
			if n := (&scanner{text: value[len(prefix):]}).run(0, t.extra); t.least <= n && n <= t.most {
				return true
			}
		}
	}
	return false
}
