package source

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"trustwarden/internal/testutil"
)

func TestAnNPMPackageIsReadAsItsListingSays(t *testing.T) {
	reg := testutil.NewRegistries(t)
	sum := reg.Publish("2020-01-01", map[string]string{"package.json": `{"name": "tool", "version": "1.0.0"}`, "registry-listing": ""})
	dist := fmt.Sprintf(`"dist": {"tarball": "%s/tool/-/tool-1.0.0.tgz", "integrity": "sha512-%s"}`, reg.URL, base64.StdEncoding.EncodeToString(sum[:]))
	for more, want := range map[string]string{`"Dist": {"tarball": "decoy"}`: "", `"scripts": {"postinstall": "sh x"}`: "an install script"} {
		reg.Put("/tool", `{"versions": {"1.0.0": {`+dist+", "+more+"}}}")
		// The package's own file of that name does not stand in for the gap.
		if row, found := mustFetch(t, "npm:tool@1.0.0", Options{}).Files.Find(`registry-listing\2`); found != (want != "") || !strings.Contains(row.Gap, want) {
			t.Errorf("%s: got %+v", more, row)
		}
	}
}
