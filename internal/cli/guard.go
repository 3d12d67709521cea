package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/guard"
	"trustwarden/internal/host"
	"trustwarden/internal/policy"
	"trustwarden/internal/problem"
	"trustwarden/internal/report/inert"
)

// exitBlocks stops the call on every host, and gives the agent stderr. Any other code lets it run on most.
const exitBlocks = 2

func guardFlags(hostUsage string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "host", Usage: hostUsage + ": " + strings.Join(host.Hooked(), ", ")},
		&cli.StringFlag{Name: "policy", Usage: "judge under `POLICY`, which is strict, marketplace or a file"},
		&cli.StringFlag{Name: "lock", Usage: "use the record `FILE`, not the project's"},
		&cli.StringFlag{Name: "scanners", Usage: "run the comma-separated `LIST` of scanners, or none"},
		&cli.BoolFlag{Name: "offline", Usage: "use no network"},
		&cli.DurationFlag{Name: "deadline", Value: guard.Deadline, Usage: "deny after `TIME` without a verdict, in place of " + guard.Deadline.String()},
	}
}

func (s *session) guardCommand() *cli.Command {
	return &cli.Command{
		Name:  "guard",
		Usage: "stop an agent from installing what was not vetted",
		Description: "A hook that the agent's host runs before each tool call, with the event on standard input. " +
			"It says nothing unless the call installs an extension that fails, holds or is not pinned. guard init prints its settings.\n" +
			"It denies in the host's protocol and exits 0, or exits 2 where it cannot tell which host asked.",
		UsageText: "trustwarden guard init\ntrustwarden guard init --host codex --policy team.toml",
		Flags:     guardFlags("expect the events of `HOST`"),
		Action:    s.guard,
	}
}

func (s *session) guardInitCommand() *cli.Command {
	return &cli.Command{
		Name:        "guard init",
		Hidden:      true,
		Usage:       "print the settings that make a host ask guard",
		Description: "It edits nothing. The flags go into the hook's command.",
		UsageText:   "trustwarden guard init --host gemini --lock trustwarden.lock",
		Flags:       guardFlags("print them for `HOST`"),
		Action:      s.guardInit,
	}
}

func guardOptions(c *cli.Context) (guard.Options, error) {
	opts := guard.Options{Host: host.Named(c.String("host")), Lock: c.String("lock"), Deadline: c.Duration("deadline")}
	opts.Vet.Policy, opts.Vet.Offline = c.String("policy"), c.Bool("offline")
	opts.Vet.Scanners.Names = scannerNames(c)
	given := c.LocalFlagNames()
	if err := notEmpty(c, given...); err != nil {
		return opts, err
	}
	switch {
	case c.NArg() > 0:
		return opts, problem.New(problem.Misuse, "guard takes its event on standard input, and no operand").WithHint("for its settings, run: %s guard init", program)
	case opts.Deadline <= 0:
		return opts, problem.New(problem.Misuse, "--deadline must be more than zero").WithHint("leave the flag out for the default")
	case slices.Contains(given, "host"):
		return opts, oneOf("host", c.String("host"), host.Hooked()...)
	}
	return opts, nil
}

func (s *session) guard(c *cli.Context) error {
	opts, err := guardOptions(c)
	if err != nil {
		return err
	}
	if isTerminal(s.stdin) {
		return problem.New(problem.Misuse, "guard is a hook, and reads its host's event on standard input").WithHint("for its settings, run: %s guard init", program)
	}
	switch denial := guard.Run(c.Context, s.stdin, opts); {
	case denial == nil:
	case denial.Host == nil:
		s.exit = exitBlocks
		_, err = fmt.Fprintln(s.stderr, denial.Reason)
	default:
		_, err = fmt.Fprintln(s.stdout, denial.Host.Hook.Deny(denial.Reason))
	}
	return err
}

// isGuard reads the raw arguments, so that it can answer even when they do not parse.
func (s *session) isGuard(args []string) bool {
	at := commandIndex(s.app(args), args)
	return at >= 0 && args[at] == "guard" && slices.Index(args, "init") != at+1
}

// failClosed reports an error so that the host stops the call.
func (s *session) failClosed(err error) int {
	s.json = false
	s.fail(err)
	return exitBlocks
}

func (s *session) guardInit(c *cli.Context) error {
	opts, err := guardOptions(c)
	if err == nil {
		_, err = policy.InForce(opts.Vet.Policy)
	}
	if err = cmp.Or(err, checkRecord(c)); err != nil {
		return err
	}
	agent := cmp.Or(opts.Host, host.Named(host.Default))
	words := []string{ownName(), "guard", "--host", agent.Name}
	for _, name := range []string{"policy", "lock", "scanners", "deadline"} {
		value := c.String(name)
		if name == "lock" || name == "policy" && !policy.IsBuiltIn(value) { // the hook runs in any folder
			value, _ = filepath.Abs(value)
		}
		if c.IsSet(name) {
			words = append(words, "--"+name, inert.ShellWord(filepath.ToSlash(value)))
		}
	}
	if opts.Vet.Offline {
		words = append(words, "--offline")
	}
	if runtime.GOOS != "windows" { // so that a program which is missing or killed blocks too; PowerShell 5 has no ||
		words = append(words, "||", "exit", fmt.Sprint(exitBlocks))
	}
	var settings bytes.Buffer
	if err := json.Indent(&settings, []byte(agent.Hook.Settings(strings.Join(words, " "), guard.Timeout(opts.Deadline))), "", "  "); err != nil {
		return err
	}
	s.tell("merge this into %s for %s; nothing was edited", agent.Hook.File, agent.Title)
	if agent.Hook.Then != "" {
		s.tell("then %s", agent.Hook.Then)
	}
	_, err = fmt.Fprintln(s.stdout, settings.String())
	return err
}

// ownName is the bare name if that finds a program, so that a team can share the settings.
func ownName() string {
	if _, err := exec.LookPath(program); err != nil {
		if self, err := os.Executable(); err == nil {
			return inert.ShellWord(filepath.ToSlash(self))
		}
	}
	return program
}
