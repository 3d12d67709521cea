package refresh

import (
	"strings"
	"testing"

	"trustwarden/references"
)

func FuzzAReferenceIsWrittenBackAsItWas(f *testing.F) {
	for _, name := range []string{"hosts.toml", "scanners.toml"} {
		text, err := references.Read(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
		f.Add("\ufeff" + strings.ReplaceAll(string(text), "\n", "\r\n"))
	}
	f.Add("version = 1\n[[control]]")
	f.Fuzz(func(t *testing.T, text string) {
		if doc, err := parse("hosts.toml", text); err == nil && doc.String() != strings.TrimPrefix(text, "\ufeff") {
			t.Errorf("it became %q", doc)
		}
	})
}

func FuzzWhatAServerAnswers(f *testing.F) {
	f.Add("<title>Settings</title><script>x</script><p>Set\n<code>a</code>")
	f.Add(`<feed><entry><title>v1.2.3</title><link href="/releases/tag/v1.2.3"/></entry></feed>`)
	f.Fuzz(func(t *testing.T, answer string) {
		if text := read(answer).text; strings.ContainsAny(text, "\n\r\t") || strings.Contains(text, "  ") {
			t.Errorf("a phrase would not be found across the blanks in %q", text)
		}
		if version := strings.Join(releases(answer), ""); strings.Trim(version, "0123456789.") != "" {
			t.Errorf("%q would be written into an install command", version)
		}
	})
}
