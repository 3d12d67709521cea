package licence

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"trustwarden/internal/files/match"
)

// The ways in which terms restrict.
const (
	proprietary     = "proprietary"
	nonCommercial   = "non-commercial"
	noDerivatives   = "no-derivatives"
	sourceAvailable = "source-available"
	limitedUse      = "limited-use"
)

// A sign is what gives a licence away. Phrases are normalised and separated by "|".
type sign struct {
	id, limit string
	phrases   string // in its text or its name
	names     string // only where a name is expected
}

var signs = [...]sign{
	{"CC-BY-NC-ND-4.0", nonCommercial, "attribution noncommercial noderivatives|cc by nc nd", ""},
	{"CC-BY-NC-SA-4.0", nonCommercial, "attribution noncommercial sharealike|cc by nc sa", ""},
	{"CC-BY-NC-4.0", nonCommercial, "attribution noncommercial|cc by nc", ""},
	{"CC-BY-ND-4.0", noDerivatives, "attribution noderivatives|attribution noderivs|cc by nd", ""},
	{"PolyForm-Noncommercial-1.0.0", nonCommercial, "polyform noncommercial", ""},
	{"PolyForm-Small-Business-1.0.0", sourceAvailable, "polyform small business", ""},
	{"BUSL-1.1", sourceAvailable, "business source license|busl 1 1", "busl|bsl 1 1"},
	{"Elastic-2.0", sourceAvailable, "elastic license", "elastic 2 0|elv2"},
	{"SSPL-1.0", sourceAvailable, "server side public license", "sspl"},
	{"", sourceAvailable, "polyform|commons clause|functional source license|fsl 1 1|fsl 1 0|fair source license|fair core license|" +
		"sustainable use license|source available license", "source available"},
	{"", nonCommercial, "prosperity public license|non commercial use only|noncommercial use only|non commercial purposes only|" +
		"for non commercial|for noncommercial|not be used for commercial|not for commercial|no commercial use|" +
		"commercial use is prohibited|commercial use is not|commercial use requires|personal use only", "non commercial|noncommercial"},
	{"", limitedUse, "hippocratic license|used for good not evil|for evaluation purposes only|for research purposes only|" +
		"solely in connection with your use|may only be used to", ""},
	{"", proprietary, "proprietary and confidential|confidential and proprietary|proprietary license|end user license agreement",
		"proprietary|unlicensed|all rights reserved|commercial|confidential"},

	{"MIT", "", "permission is hereby granted free of charge to any person obtaining a copy of this software|mit license", "mit"},
	{"Apache-2.0", "", "apache license version 2 0|apache license 2 0|apache 2 0", "apache 2|apache"},
	{"BSD-3-Clause", "", "bsd 3 clause", ""},
	{"BSD-2-Clause", "", "bsd 2 clause|redistribution and use in source and binary forms", ""},
	{"ISC", "", "isc license|distribute this software for any purpose with or without fee", "isc"},
	{"MPL-2.0", "", "mozilla public license|mpl 2 0", ""},
	{"EPL-2.0", "", "eclipse public license v 2 0|epl 2 0", ""},
	{"AGPL-3.0", "", "gnu affero general public license|agpl 3 0", "agpl|agplv3"},
	{"LGPL-3.0", "", "gnu lesser general public license version 3|lgpl 3 0", ""},
	{"LGPL-2.1", "", "gnu lesser general public license version 2 1|lgpl 2 1", ""},
	{"GPL-3.0", "", "gnu general public license version 3|gnu general public license v3|gpl 3 0", "gplv3"},
	{"GPL-2.0", "", "gnu general public license version 2|gnu general public license v2|gpl 2 0", "gplv2"},
	{"CC-BY-SA-4.0", "", "attribution sharealike 4 0|cc by sa 4 0", ""},
	{"CC-BY-4.0", "", "attribution 4 0 international|cc by 4 0", ""},
	{"CC0-1.0", "", "cc0 1 0", "cc0"},
	{"Unlicense", "", "free and unencumbered software released into the public domain", "unlicense"},
	{"OFL-1.1", "", "sil open font license|ofl 1 1", ""},
	{"BSL-1.0", "", "boost software license|bsl 1 0", ""},
	{"UPL-1.0", "", "universal permissive license|upl 1 0", ""},
	{"Zlib", "", "altered source versions must be plainly marked", "zlib"},
	{"0BSD", "", "0bsd|zero clause bsd", ""},
}

// A clue is one phrase of signs[sign].
type clue struct {
	sign     int
	nameOnly bool
}

var clues = sync.OnceValues(func() (*match.Set, []clue) {
	var phrases []string
	var all []clue
	for i, s := range signs {
		for kind, list := range []string{s.phrases, s.names} {
			for phrase := range strings.SplitSeq(list, "|") {
				if phrase != "" {
					phrases, all = append(phrases, phrase+" "), append(all, clue{i, kind == 1})
				}
			}
		}
	}
	return match.New(phrases...), all
})

// identify returns the open licence that is named first, since later ones are
// those of bundled parts, and the most exact restriction.
func identify(words string, isName bool) (open, restricted sign) {
	phrases, all := clues()
	first, weak := len(signs), true
	for hit := range phrases.All(words) {
		c := all[hit.Index]
		switch {
		case words[hit.Start-1] != ' ', c.nameOnly && !isName:
		case signs[c.sign].limit != "":
			first, weak = min(first, c.sign), weak && c.nameOnly && signs[c.sign].limit == proprietary
		case open.id == "":
			open = signs[c.sign]
		}
	}
	// Open licences say "all rights reserved" and "commercial" too.
	if first < len(signs) && (!weak || open.id == "") {
		restricted = signs[first]
	}
	return open, restricted
}

// fromText reads a licence's own text. A restriction beats the open licence that
// it is a rider to.
func fromText(text string) Statement {
	const oneLine = 120
	words := normalise(text)
	open, restricted := identify(words, len(words) < oneLine && !strings.Contains(words, " license "))
	has := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(words, p) })
	}
	switch {
	case strings.Contains(open.id, "GPL") && restricted.limit == nonCommercial && has(" allowed only for noncommercial "):
		restricted = sign{} // a clause on passing binaries along
	case open.id == "BSD-2-Clause" && has(" endorse or promote "):
		open.id = "BSD-3-Clause"
	case open.id == "" && restricted.limit == "" && has(" all rights reserved ", " may not ", " proprietary ", " non transferable ", " prohibited "):
		restricted.limit = proprietary
	}
	return stated(open, restricted, 1)
}

// fromName reads a manifest's word for its licence, or an SPDX expression.
func fromName(name string, line int) Statement {
	if name == "" {
		return Statement{}
	}
	open, restricted := identify(normalise(name), true)
	if open.id != "" && strings.Contains(name, " OR ") { // the user may pick the open one
		restricted = sign{}
	}
	return stated(open, restricted, line)
}

func stated(open, restricted sign, line int) Statement {
	if restricted.limit != "" {
		open = restricted
	}
	return Statement{ID: cmp.Or(open.id, Unrecognised), Limit: open.limit, Line: line}
}

// normalise returns the lowercase words of text, with one space round each.
func normalise(text string) string {
	words := append(make([]byte, 0, len(text)+2), ' ')
	for i := range len(text) + 1 {
		switch {
		case i < len(text) && (text[i]|0x20-'a' < 26 || text[i]-'0' < 10):
			words = append(words, text[i]|0x20)
		case words[len(words)-1] != ' ':
			words = append(words, ' ')
		}
	}
	return strings.ReplaceAll(string(words), "licence", "license")
}
