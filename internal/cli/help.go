package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/report"
)

// A command's help is made from its Usage (a lowercase phrase), ArgsUsage,
// Description (a paragraph a line), UsageText (an example a line) and flags.

const flagColumn = 22

func (s *session) helpCommand() *cli.Command {
	return &cli.Command{
		Name:      "help",
		Usage:     "explain a command",
		ArgsUsage: "[COMMAND]",
		UsageText: "trustwarden help vet",
		Action: func(c *cli.Context) error {
			name, err := operand(c)
			if err != nil {
				return err
			}
			if name == "" {
				return s.appHelp(c)
			}
			command := c.App.Command(name)
			if command == nil {
				return unknownCommand(c.App, name)
			}
			return s.commandHelp(c, command)
		},
	}
}

func helpFlag() cli.Flag {
	return &cli.BoolFlag{Name: "help", Aliases: []string{"h"}, Usage: "show this help"}
}

// introduce answers the bare invocation, which runs nothing.
func (s *session) introduce(c *cli.Context) error {
	p := report.NewPage(s.stdout, s.reportOptions(c))
	p.Line(0, report.Strong.Of(program), report.Plain.Of("decides whether, and on what terms, a third-party skill, plugin, "+
		"MCP server or GitHub Action gets installed, without running any of it. "+
		"It says what will run, with which credential and to which host, and adds what scanners leave out: "+
		"a list of what nobody read, and terms that pin the install to what was vetted."))
	p.Blank()
	p.Line(0, report.Plain.Of("Start with"), report.Code.Of(program+" vet TARGET,"),
		report.Plain.Of("giving it what you were about to give the installer. The commands are "+strings.Join(commandNames(c.App), ", ")+"."))
	return p.Flush()
}

func (s *session) appHelp(c *cli.Context) error {
	p := report.NewPage(s.stdout, s.reportOptions(c))
	p.Banner(report.Strong.Of(program), c.App.Usage)
	p.Heading("Commands", "")
	for _, command := range c.App.VisibleCommands() {
		p.Item(2, report.Code.Of(command.Name+" "+command.ArgsUsage), flagColumn, report.Plain.Of(command.Usage))
	}
	flagHelp(p, c.App.Flags)
	examples(p, "trustwarden vet ./my-skill\ntrustwarden vet --help")
	return p.Flush()
}

func (s *session) commandHelp(c *cli.Context, command *cli.Command) error {
	p := report.NewPage(s.stdout, s.reportOptions(c))
	p.Line(0, report.Strong.Of(program+" "+command.Name+" "+command.ArgsUsage))
	p.Line(2, report.Plain.Of(command.Usage))
	for paragraph := range strings.Lines(command.Description) {
		p.Blank()
		p.Line(0, report.Plain.Of(strings.TrimSpace(paragraph)))
	}
	examples(p, command.UsageText)
	flagHelp(p, slices.DeleteFunc(slices.Clone(command.Flags), isHelp)) // the reader has found that one
	return p.Flush()
}

func examples(p *report.Page, lines string) {
	p.Heading("Examples", "")
	for example := range strings.SplitSeq(lines, "\n") {
		p.Commands(2, example)
	}
}

// flagHelp lists flags under their categories, in the order that each first appears.
func flagHelp(p *report.Page, flags []cli.Flag) {
	listed := map[string]bool{}
	for _, first := range flags {
		heading := category(first)
		if listed[heading] {
			continue
		}
		listed[heading] = true
		p.Heading(heading, "")
		for _, flag := range flags {
			if category(flag) == heading {
				synopsis, usage := describeFlag(flag)
				p.Item(2, report.Code.Of(synopsis), flagColumn, report.Plain.Of(usage))
			}
		}
	}
}

func category(flag cli.Flag) string {
	if sorted, ok := flag.(cli.CategorizableFlag); ok && sorted.GetCategory() != "" {
		return sorted.GetCategory()
	}
	return "Flags"
}

// The library renders every flag of every command at each start, for help that we do not use.
func init() { cli.FlagStringer = func(cli.Flag) string { return "" } }
