package reach

import "strings"

var inQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", "$(", `\$(`)

// quote makes one shell word of a text in which a host expands only variables.
func quote(text string) string { return `"` + inQuotes.Replace(withVariables(text)) + `"` }

// withVariables spells the placeholders that hosts fill in as the shell variables that hold the same.
func withVariables(text string) string {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(text, "${")
		if !found {
			return b.String() + text
		}
		closing := "}"
		if strings.HasPrefix(rest, "{") {
			closing = "}}"
		}
		// A placeholder holds no other, so the search for its end stops at the next.
		own, _, _ := strings.Cut(rest, "${")
		inside, _, closed := strings.Cut(own, closing)
		if name := placeholder(inside); closed && name != "" {
			b.WriteString(before + "${" + name + "}" + strings.Repeat("\\\n", strings.Count(inside, "\n")))
			text = rest[len(inside)+len(closing):]
		} else {
			b.WriteString(before + "${")
			text = rest
		}
	}
}

// placeholder returns the variable for what stands between ${ and }, or "" if the shell can read it as it is.
func placeholder(inside string) string {
	if expression, ok := strings.CutPrefix(inside, "{"); ok {
		return actionsVariable(strings.TrimSpace(expression))
	}
	for prefix, meaning := range map[string]string{"user_config.": "CLAUDE_PLUGIN_OPTION_", "env:": "", "input:": "INPUT_"} {
		if key, ok := strings.CutPrefix(inside, prefix); ok {
			return variableName(meaning + strings.ToUpper(key))
		}
	}
	if strings.HasPrefix(inside, "tool_input.") {
		return "TOOL_INPUT"
	}
	if inside == "/" || inside == "pathSeparator" {
		return "SEPARATOR:-/"
	}
	return ""
}

func variableName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r|' ' >= 'a' && r|' ' <= 'z' {
			return r
		}
		return '_'
	}, name)
	if name == "" || name[0] <= '9' {
		return "_" + name
	}
	return name
}
