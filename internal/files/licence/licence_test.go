package licence

import (
	"os"
	"testing"

	"trustwarden/internal/files"
	"trustwarden/internal/source/tree"
)

type set = map[string]string

func find(own, above set) Info {
	return Find(files.Read(tree.FromMap(own)), files.Read(tree.FromMap(above)))
}

func TestFind(t *testing.T) {
	apache, err := os.ReadFile("../../../LICENSE")
	if err != nil {
		t.Fatal(err)
	}
	const bsd = "All rights reserved.\nRedistribution and use in source\nand binary forms are permitted. No name may endorse or promote it."
	for name, c := range map[string]struct {
		own, above      set
		id, file, limit string
	}{
		"full text":           {set{"LICENSE": string(apache)}, nil, "Apache-2.0", "LICENSE", ""},
		"rider at the end":    {set{"LICENSE": string(apache) + "For non-commercial use only."}, nil, Unrecognised, "LICENSE", nonCommercial},
		"rights reserved":     {set{"COPYING": bsd}, nil, "BSD-3-Clause", "COPYING", ""},
		"copyleft":            {set{"LICENCE.txt": "GNU AFFERO GENERAL PUBLIC LICENSE"}, nil, "AGPL-3.0", "LICENCE.txt", ""},
		"unknown terms":       {set{"LICENSE": "Do as you like."}, nil, Unrecognised, "LICENSE", ""},
		"manifest":            {set{".claude-plugin/plugin.json": `{"license": "BUSL-1.1"}`}, nil, "BUSL-1.1", ".claude-plugin/plugin.json", sourceAvailable},
		"npm's word":          {set{"package.json": `{"license": "UNLICENSED"}`}, nil, Unrecognised, "package.json", proprietary},
		"a choice":            {set{"package.json": `{"license": "(SSPL-1.0 OR MIT)"}`}, nil, "MIT", "package.json", ""},
		"table":               {set{"pyproject.toml": "[project]\nlicense = {text = 'ISC'}"}, nil, "ISC", "pyproject.toml", ""},
		"readme":              {set{"README.md": "# Tool\n## Licence\nMIT\n"}, nil, "MIT", "README.md", ""},
		"nearest above":       {nil, set{"LICENSE": "MIT License", "a/LICENSE": "CC BY-ND"}, "CC-BY-ND-4.0", "a/LICENSE", noDerivatives},
		"own before above":    {set{"LICENSE": "MIT License"}, set{"LICENSE": "CC BY-ND"}, "MIT", "LICENSE", ""},
		"in every skill":      {set{"a/SKILL.md": "---\nlicense: MIT\n---"}, nil, "MIT", "a/SKILL.md", ""},
		"not the candidate's": {set{"node_modules/a/LICENSE": "CC BY-ND", "license-check.md": "CC BY-ND"}, nil, "", "", ""},
	} {
		got := find(c.own, c.above)
		if got.ID != c.id || got.File != c.file || got.Limit != c.limit || (len(got.Restricted) > 0) != (c.limit != "") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("---\nlicense: MIT\n---\n# License\nProprietary")
	f.Fuzz(func(t *testing.T, text string) {
		if got := find(set{"LICENSE": text, "SKILL.md": text, "README.md": text}, nil); got.ID != "" && got.File == "" {
			t.Errorf("got %+v", got)
		}
	})
}
