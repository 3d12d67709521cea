package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/host"
	"trustwarden/internal/problem"
)

// arrange returns args as COMMAND FLAG... -- OPERAND..., since the flag parser
// would take whatever follows the first operand for more operands. With --help
// anywhere, it returns the help command. The command keeps only the flags that bear on this run.
func arrange(app *cli.App, args []string) ([]string, error) {
	at := commandIndex(app, args)
	if at < 0 {
		arranged, _, err := arrangeFlags(nil, app.Flags, args)
		return arranged, err
	}
	if at+1 < len(args) && app.Command(args[at]+" "+args[at+1]) != nil { // a command of two words
		args = slices.Replace(slices.Clone(args), at, at+2, args[at]+" "+args[at+1])
	}
	command := app.Command(args[at])
	if command == nil {
		return nil, unknownCommand(app, args[at])
	}
	if command.SkipFlagParsing {
		return args[at:], nil
	}
	arranged, given, err := arrangeFlags([]string{command.Name}, command.Flags, slices.Concat(args[:at], args[at+1:]))
	if err == nil && arranged[0] == command.Name {
		// The library works out each flag's names with a regexp, whenever it is asked about any.
		command.Flags = slices.DeleteFunc(command.Flags, func(flag cli.Flag) bool { return !slices.Contains(given, flag) && !hasDefault(flag) })
	}
	return arranged, err
}

// commandIndex finds the first word that is neither a flag nor a flag's value.
func commandIndex(app *cli.App, args []string) int {
	for i := 0; i < len(args); i++ {
		name, _, hasValue, isFlag := splitFlag(args[i])
		if !isFlag {
			return i
		}
		if !hasValue && slices.ContainsFunc(app.Commands, func(c *cli.Command) bool { return takesValue(byName(c.Flags)[name]) }) {
			i++
		}
	}
	return -1
}

func arrangeFlags(command []string, known []cli.Flag, args []string) (arranged []string, given []cli.Flag, err error) {
	var flags, operands []string
	named := byName(known)
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			operands = append(operands, args[i+1:]...)
			break
		}
		name, value, hasValue, isFlag := splitFlag(args[i])
		if !isFlag {
			operands = append(operands, args[i])
			continue
		}
		flag := named[name]
		switch {
		case flag == nil && len(operands) > 0 && slices.Equal(command, []string{"vet"}) && len(host.Parse(strings.Join(slices.Concat(operands, args[i:]), " ")).Installs) > 0:
			return nil, nil, problem.New(problem.Misuse, "%s is not a flag of vet", strings.Split(args[i], "=")[0]).WithHint("put -- before the install command, or quotes round it")
		case flag == nil:
			return nil, nil, unknownFlag(strings.Join(append([]string{program}, command...), " "), known, name)
		case isHelp(flag):
			return append([]string{"help"}, command...), nil, nil
		case hasValue:
		case !takesValue(flag):
			value = "true"
		case i+1 == len(args) || strings.HasPrefix(args[i+1], "--"):
			return nil, nil, problem.New(problem.Misuse, "--%s needs a value", name).WithHint("%s", flagSummary(flag))
		default:
			i++
			value = args[i]
		}
		flags, given = append(flags, "--"+flag.Names()[0]+"="+value), append(given, flag)
	}
	return slices.Concat(command, flags, []string{"--"}, operands), given, nil
}

// splitFlag takes "--name=value" apart. A lone "-" is an operand: standard input.
func splitFlag(arg string) (name, value string, hasValue, isFlag bool) {
	if len(arg) < 2 || arg[0] != '-' {
		return "", "", false, false
	}
	name, value, hasValue = strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
	return name, value, hasValue, true
}

func byName(flags []cli.Flag) map[string]cli.Flag {
	named := make(map[string]cli.Flag, len(flags))
	for _, flag := range flags {
		for _, name := range flag.Names() {
			named[name] = flag
		}
	}
	return named
}

func flagNames(flags []cli.Flag) []string {
	var names []string
	for _, flag := range flags {
		names = append(names, "--"+flag.Names()[0])
	}
	return names
}

func takesValue(flag cli.Flag) bool {
	doc, ok := flag.(cli.DocGenerationFlag)
	return ok && doc.TakesValue()
}

func isHelp(flag cli.Flag) bool { return flag.Names()[0] == "help" }

func hasDefault(flag cli.Flag) bool {
	doc, ok := flag.(cli.DocGenerationFlag)
	return ok && doc.GetValue() != ""
}

// asksForJSON reads the raw arguments, so that it can answer even when they do not parse.
func asksForJSON(args []string) bool {
	for i, arg := range args {
		if arg == "--" {
			break
		}
		name, value, hasValue, _ := splitFlag(arg)
		if name == "format" && !hasValue && i+1 < len(args) {
			value = args[i+1]
		}
		if name == "format" && value == "json" || (name == "json" || name == "brief") && value != "false" {
			return true
		}
	}
	return false
}

// flagSummary is a flag's line in the help, for use as a hint.
func flagSummary(flag cli.Flag) string {
	synopsis, usage := describeFlag(flag)
	return synopsis + ": " + usage
}

// describeFlag takes the name of a flag's value from the word in backquotes in its usage.
func describeFlag(flag cli.Flag) (synopsis, usage string) {
	synopsis = "--" + flag.Names()[0]
	if doc, ok := flag.(cli.DocGenerationFlag); ok {
		usage = doc.GetUsage()
	}
	if parts := strings.Split(usage, "`"); len(parts) > 2 {
		synopsis += " " + parts[1]
	} else if takesValue(flag) {
		synopsis += " VALUE"
	}
	return synopsis, strings.ReplaceAll(usage, "`", "")
}
