package reach

import (
	"strings"

	"trustwarden/internal/flow/value"
)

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

// withUnknowns puts a part that is not known in the place of each of an Action's expressions,
// for a language that has no variables inside its strings.
func withUnknowns(script string) string {
	parts := strings.Split(script, "${{")
	for i, part := range parts[1:] {
		if inside, rest, closed := strings.Cut(part, "}}"); closed && !strings.Contains(inside, "\n") {
			parts[i+1] = value.Unknown + rest
		} else {
			parts[i+1] = "${{" + part
		}
	}
	return withVariables(strings.Join(parts, ""))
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

func actionsVariable(expression string) string {
	if inside, ok := strings.CutPrefix(strings.ToLower(expression), "tojson("); ok && (inside == "secrets)" || inside == "env)") {
		return "ALL:-$(printenv)"
	}
	first, _, _ := strings.Cut(expression, " ")
	context, name, _ := strings.Cut(strings.ToUpper(first), ".")
	switch context {
	case "SECRETS", "ENV", "VARS":
		return variableName(name)
	case "INPUTS":
		return variableName("INPUT_" + name)
	case "GITHUB", "RUNNER":
		return variableName(context + "_" + name)
	}
	return "EXPRESSION"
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
