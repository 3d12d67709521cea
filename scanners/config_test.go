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
		{"version = 1", "version = 2", "1: this trustwarden reads only"},
		{"version = 1", "", "1: this trustwarden reads only"},
		{"version = 1\n", "version = 1\ncolour = true", `2: unknown key "colour"`},
		{"[[scanner]]", "[scanner]", "3: write [[scanner]]"},
		{`name = "mine"`, `name = "zizmor"`, `4: the name "zizmor" is taken`},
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
		if _, err := parseConfig(strings.Replace(good, c[0], c[1], 1), []string{"zizmor"}); err == nil || !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestAGoodFileHoweverItWasSaved(t *testing.T) {
	windows := strings.ReplaceAll(good, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for how, text := range map[string]string{"plain": good, "CRLF": windows, "BOM": "\ufeff" + good, "UTF-16": wide} {
		c, err := parseConfig(text, nil)
		if err != nil || len(c.Scanners) != 1 || len(c.Scanners[0].Command) != 3 || c.Scanners[0].Env["MODE"] != "quiet" {
			t.Errorf("%s: got %+v, %v", how, c, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(good)
	f.Add("version = 1\nscanner = [1, {}]")
	f.Fuzz(func(t *testing.T, text string) {
		c, _ := parseConfig(text, nil)
		for _, s := range c.Scanners {
			if s.Name == "" || len(s.Command) < 2 {
				t.Errorf("took %+v", s)
			}
		}
	})
}
