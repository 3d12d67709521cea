// Package cli is the command line. A command is one file and one line in
// [session.commands]. Its action writes its answer to stdout and returns either
// nil or an error from package problem, which is printed in one place.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/vet"
)

const program = "trustwarden"

// A session is one run of the program.
type session struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	about *vet.Report // whose secrets no message may show; nil until there is a report
	json  bool        // errors are JSON too
	exit  int         // what an action that returns nil exits with
}

// commands lists them in the order that help shows.
func (s *session) commands() []*cli.Command {
	return []*cli.Command{
		s.vetCommand(),
		s.revetCommand(),
		s.termsCommand(),
		s.verifyCommand(),
		s.guardCommand(),
		s.lintCommand(),
		s.gateCommand(),
		s.rulesCommand(),
		s.doctorCommand(),
		s.refreshCommand(),
		s.completionCommand(),
		s.helpCommand(),
		s.completeCommand(),
	}
}

// Main is the whole process. It does not return.
func Main() {
	os.Exit(Run(untilInterrupted(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// Run runs the command line args, which leave out the program's name, and
// returns the exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	s := &session{stdin: stdin, stdout: stdout, stderr: stderr, json: asksForJSON(args)}
	err := s.run(ctx, args)
	switch {
	case err == nil:
		return s.exit
	case s.isGuard(args):
		return s.failClosed(err)
	case ctx.Err() != nil:
		return s.fail(problem.New(problem.Unfinished, "interrupted").WithHint("nothing was decided; run the command again"))
	}
	return s.fail(err)
}

func (s *session) run(ctx context.Context, args []string) error {
	app := s.app(args)
	args, err := arrange(app, args)
	if err != nil {
		return err
	}
	return app.RunContext(ctx, append([]string{program}, args...))
}

// commandsFor spares the two commands that run most often the making of all the others.
func (s *session) commandsFor(args []string) []*cli.Command {
	switch {
	case len(args) > 0 && args[0] == "vet":
		return []*cli.Command{s.vetCommand(), s.helpCommand()}
	case len(args) > 0 && args[0] == "guard":
		return []*cli.Command{s.guardCommand(), s.guardInitCommand(), s.helpCommand()}
	}
	return slices.Concat(s.commands(), s.gateSteps(), []*cli.Command{s.guardInitCommand()})
}

func (s *session) app(args []string) *cli.App {
	app := &cli.App{
		Name:                      program,
		Usage:                     "vet an agent extension before you install it",
		Commands:                  s.commandsFor(args),
		Flags:                     []cli.Flag{&cli.BoolFlag{Name: "version", Usage: "print the version"}, helpFlag()},
		Action:                    s.root,
		Reader:                    s.stdin,
		Writer:                    s.stdout,
		ErrWriter:                 s.stderr,
		HideHelp:                  true, // ours wraps, and takes no target named "help" for a topic
		DisableSliceFlagSeparator: true, // a reason may hold a comma
		OnUsageError:              usageError,
		ExitErrHandler:            func(*cli.Context, error) {}, // the default one exits the process
	}
	for _, command := range app.Commands {
		command.HideHelp, command.OnUsageError = true, usageError
		command.Flags = append(command.Flags, helpFlag())
	}
	return app
}

// root answers a command line that names no command.
func (s *session) root(c *cli.Context) error {
	if c.Bool("version") {
		_, err := fmt.Fprintln(s.stdout, program, home.Version())
		return err
	}
	return s.introduce(c)
}

func commandNames(app *cli.App) []string {
	var names []string
	for _, command := range app.VisibleCommands() {
		names = append(names, command.Name)
	}
	return names
}
