package scanners

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const good = `version = 1

[[scanner]]
name = "mine"
command = ["mine", "--sarif={report}", "{dir}"]
kinds = ["skill", "mcp"]
reads = ["*.py"]
env = { MODE = "quiet" }
`

func TestAFaultNamesItsLine(t *testing.T) {
	for _, c := range [][3]string{
		{"version = 1", "version = 2", "config.toml, line 1: version 2 is not"},
		{"version = 1", "", "config.toml: the file has no version"},
		{"version = 1\n", "version = 1\ncolour = true", `2: unknown key "colour"`},
		{"[[scanner]]", "[scanner]", "3: scanner must be a list of tables"},
		{`name = "mine"`, `name = "zizmor"`, `4: name must be new, and zizmor is taken`},
		{`name = "mine"`, `name = "../x"`, "4: name must"},
		{`name = "mine"`, ``, "3: name must"},
		{`["mine",`, `["./mine",`, "5: command must start"},
		{`, "{dir}"`, ``, "5: command must be"},
		{`"mcp"`, `"server"`, "6: kinds must"},
		{`reads`, `raeds`, `7: unknown key "raeds"`},
		{`"*.py"`, `"[a"`, "7: reads must"},
		{`{ MODE = "quiet" }`, `"MODE"`, "8: env must"},
		{`"quiet" }`, `"quiet`, "8: the file"},
	} {
		if _, err := parseConfig("config.toml", strings.Replace(good, c[0], c[1], 1), []string{"zizmor"}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestAGoodFileHoweverItWasSaved(t *testing.T) {
	windows := strings.ReplaceAll(good, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for how, text := range map[string]string{"plain": good, "CRLF": windows, "BOM": "\ufeff" + good, "UTF-16": wide} {
		c, err := parseConfig("config.toml", text, nil)
		if err != nil || len(c) != 1 || len(c[0].Command) != 3 || c[0].Env["MODE"] != "quiet" {
			t.Errorf("%s: got %+v, %v", how, c, err)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add(good)
	f.Add("version = 1\nscanner = [1, {}]")
	f.Fuzz(func(t *testing.T, text string) {
		c, _ := parseConfig("config.toml", text, nil)
		for _, s := range c {
			if s.Name == "" || len(s.Command) < 2 {
				t.Errorf("took %+v", s)
			}
		}
	})
}
