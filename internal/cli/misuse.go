package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"

	"trustwarden/internal/problem"
	"trustwarden/internal/report/inert"
)

// usageError rewords the flag parser's complaint about a value.
func usageError(c *cli.Context, err error, _ bool) error {
	for _, flag := range c.Command.Flags {
		if name := flag.Names()[0]; strings.Contains(err.Error(), " -"+name+":") {
			return problem.New(problem.Misuse, "cannot read the value of --%s", name).WithHint("%s", flagSummary(flag))
		}
	}
	return problem.New(problem.Misuse, "%w", err).WithHint("see %s --help", c.Command.HelpName)
}

func unknownCommand(app *cli.App, word string) error {
	names, otherwise := commandNames(app), "see "+program+" --help"
	if strings.ContainsAny(word, `/\@.:`) {
		names, otherwise = nil, "to vet it, run: "+program+" vet "+inert.ShellWord(word)
	}
	return problem.New(problem.Misuse, "no command named %q", word).WithHint("%s", suggest(word, names, otherwise))
}

func unknownFlag(command string, known []cli.Flag, name string) error {
	return problem.New(problem.Misuse, "unknown flag --%s", name).
		WithHint("%s", suggest("--"+name, flagNames(known), "see "+command+" --help"))
}

// oneOf checks a flag's value against those that it takes.
func oneOf(flag, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return problem.New(problem.Misuse, "--%s cannot be %q", flag, value).WithHint("%s", chooseFrom(value, choices))
}

func chooseFrom(word string, choices []string) string {
	return suggest(word, choices, "choose one of: "+strings.Join(choices, ", "))
}

// suggest asks after the name that word was probably meant to be, or returns otherwise.
func suggest(word string, names []string, otherwise string) string {
	word = strings.ToLower(word)
	letters := len(strings.TrimLeft(word, "-"))
	best, least, longer := "", 2+max(1, letters/3), ""
	for _, name := range names {
		// A wrong letter costs as much as two swapped ones: a deletion and an insertion.
		if d := smetrics.WagnerFischer(word, name, 1, 1, 2); d < least {
			best, least = name, d
		}
		if longer == "" && letters >= 3 && strings.Contains(name, word) {
			longer = name
		}
	}
	if name := cmp.Or(best, longer); name != "" {
		return "did you mean " + name + "?"
	}
	return otherwise
}

// operand returns the one operand of a command, which its ArgsUsage names.
// Square brackets there make it optional.
func operand(c *cli.Context) (string, error) {
	command := c.Command
	switch {
	case c.NArg() > 1:
		return "", problem.New(problem.Misuse, "%s takes one %s, not %d", command.Name, strings.Trim(command.ArgsUsage, "[]"), c.NArg()).
			WithHint("put quotes round a value that has spaces in it")
	case c.Args().First() == "" && !strings.HasPrefix(command.ArgsUsage, "["):
		example, _, _ := strings.Cut(command.UsageText, "\n")
		return "", problem.New(problem.Misuse, "%s needs a %s", command.Name, command.ArgsUsage).WithHint("for example: %s", example)
	}
	return c.Args().First(), nil
}

func noOperand(c *cli.Context) error {
	if c.NArg() == 0 {
		return nil
	}
	return problem.New(problem.Misuse, "%s takes no target", c.Command.Name).WithHint("see %s %s --help", program, c.Command.Name)
}

func takesNothing(c *cli.Context) error {
	if c.NArg() > 0 {
		return problem.New(problem.Misuse, "%s takes only flags", c.Command.Name).WithHint("for example: %s", c.Command.UsageText)
	}
	return nil
}

// notEmpty refuses those of the named flags that were given no value. An unset
// variable in a script must not quietly choose a default, or turn a pin into no pin.
func notEmpty(c *cli.Context, names ...string) error {
	for _, name := range names {
		if c.IsSet(name) && strings.Trim(strings.TrimSpace(c.String(name)), ", ") == "" {
			return problem.New(problem.Misuse, "--%s is empty", name).WithHint("give it a value, or leave the flag out")
		}
	}
	return nil
}
