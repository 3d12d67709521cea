package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/problem"
)

// Each script passes the words before the cursor to the hidden command, and
// offers file names if that has nothing to say.
const (
	bashCompletion = `_trustwarden() {
	local word=${COMP_WORDS[COMP_CWORD]}
	COMPREPLY=($(trustwarden __complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$word" 2>/dev/null))
}
complete -o default -F _trustwarden trustwarden
`
	zshCompletion = `_trustwarden() {
	local -a offers
	offers=(${(f)"$(trustwarden __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	if (( $#offers )); then compadd -a offers; else _files; fi
}
compdef _trustwarden trustwarden
`
	fishCompletion = `function __trustwarden_offers
	set -l word (commandline -ct)
	trustwarden __complete (commandline -opc)[2..] "$word" 2>/dev/null
end
complete -c trustwarden -f -n '__trustwarden_offers | string length -q' -a '(__trustwarden_offers)'
`
)

var shells = []string{"bash", "zsh", "fish"}

func (s *session) completionCommand() *cli.Command {
	return &cli.Command{
		Name:        "completion",
		Usage:       "print a completion script for bash, zsh or fish",
		ArgsUsage:   "SHELL",
		Description: "Put the line for your shell in its start-up file.",
		UsageText: `eval "$(trustwarden completion bash)"` + "\n" + `eval "$(trustwarden completion zsh)"` + "\n" +
			"trustwarden completion fish | source",
		Action: func(c *cli.Context) error {
			shell, err := operand(c)
			if err != nil {
				return err
			}
			script, ok := map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[shell]
			if !ok {
				return problem.New(problem.Misuse, "no completion for %q", shell).WithHint("%s", chooseFrom(shell, shells))
			}
			_, err = io.WriteString(s.stdout, script)
			return err
		},
	}
}

// completeCommand is a command of its own, and not the library's trailing flag,
// which is ignored after "--": pressing Tab there would run the command.
func (s *session) completeCommand() *cli.Command {
	return &cli.Command{
		Name:            "__complete",
		Hidden:          true,
		SkipFlagParsing: true,
		Action: func(c *cli.Context) error {
			words := c.Args().Slice()
			if len(words) == 0 {
				return nil
			}
			last := len(words) - 1
			for _, offer := range offers(c.App, words[:last], words[last]) {
				if strings.HasPrefix(offer, words[last]) {
					fmt.Fprintln(s.stdout, offer)
				}
			}
			return nil
		},
	}
}

// offers lists what may come after the words before.
func offers(app *cli.App, before []string, word string) []string {
	command := &cli.Command{Name: "help", Flags: app.Flags} // before a command, as after help, comes a command
	if at := commandIndex(app, before); at >= 0 {
		if command = cmp.Or(app.Command(strings.Join(before[at:min(at+2, len(before))], " ")), app.Command(before[at])); command == nil {
			return nil
		}
		name, _, hasValue, _ := splitFlag(before[len(before)-1])
		if flag := byName(command.Flags)[name]; takesValue(flag) && !hasValue {
			return flagChoices(flag)
		}
	}
	switch {
	case strings.HasPrefix(word, "-"):
		return flagNames(command.Flags)
	case command.Name == "help":
		return commandNames(app)
	case command.Name == "gate", command.Name == "guard":
		return secondWords(app, command.Name)
	case command.Name == "rules":
		return ruleIDs()
	case command.Name == "completion":
		return shells
	}
	return nil
}

func secondWords(app *cli.App, first string) []string {
	var words []string
	for _, command := range app.Commands {
		if word, ok := strings.CutPrefix(command.Name, first+" "); ok {
			words = append(words, word)
		}
	}
	return words
}

// flagChoices reads a flag's values from its usage, which ends in ": a, b, c" if there are only so many.
func flagChoices(flag cli.Flag) []string {
	_, usage := describeFlag(flag)
	_, list, _ := strings.Cut(usage, ": ")
	choices := strings.Split(list, ", ")
	if len(choices) < 2 || strings.Contains(strings.Join(choices, ""), " ") {
		return nil
	}
	return choices
}
