package reach

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"trustwarden/internal/flow"
)

var (
	byIndex = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s*\[\s*'([\w-]+)'\s*\]`) })
	// operand is a string or a name in one of an Action's expressions, with any sign on either side that it is only tested or called.
	operand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(!|[=<>]|(?i:contains|swith)\s*\()?\s*('[^']*'|[A-Za-z_][\w.*-]*)\s*(\(|[=!]=\s*[\w.-]*|[<>]|&&)?`)
	})
)

// expressions returns the words that withVariables puts in the place of an Action's expressions.
func expressions(script string) (words []string) {
	for _, part := range strings.Split(script, "${{")[1:] {
		if inside, _, closed := strings.Cut(part, "}}"); closed {
			words = append(words, "${"+actionsVariable(inside)+"}")
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// actionsVariable spells an expression as the first that is set of the variables which it may hand on.
func actionsVariable(expression string) string {
	const most = 32
	var names []string
	for _, found := range operand().FindAllStringSubmatch(byIndex().ReplaceAllString(expression, ".$1"), -1) {
		if name := contextVariable(found[2]); name != "" && found[1]+found[3] == "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	switch {
	case len(names) > most || slices.Contains(names, flow.AllVariables):
		return flow.AllVariables
	case len(names) == 0:
		return "EXPRESSION"
	}
	return strings.Join(names, ":-${") + strings.Repeat("}", len(names)-1)
}

// contextVariable returns the variable that holds the same as a part of one of the runner's contexts, or "".
func contextVariable(reference string) string {
	context, name, _ := strings.Cut(strings.TrimSuffix(strings.ToUpper(reference), ".*"), ".")
	switch context {
	case "SECRETS", "ENV", "VARS":
		if name == "" && context != "VARS" {
			return flow.AllVariables
		}
		return variableName(name)
	case "INPUTS":
		return variableName("INPUT_" + name)
	case "GITHUB", "RUNNER":
		if name == "" { // the whole of it has the job's token
			name = "TOKEN"
		}
		return variableName(context + "_" + name)
	case "STEPS":
		if step, output, ok := strings.Cut(name, ".OUTPUTS."); ok {
			return variableName(flow.StepOutput(step, output))
		}
	}
	return ""
}
