package reviewer

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"trustwarden/internal/home"
	"trustwarden/internal/home/confine"
	"trustwarden/internal/problem"
)

// What stands for the system prompt and the schema among a command's arguments.
const (
	promptWord = "{prompt}"
	schemaWord = "{schema}"
)

func (m *Model) askCommand(ctx context.Context, q Question) (string, error) {
	return m.run(ctx, m.Command, nil, q)
}

// run starts a program in an empty folder, with none of our environment but its one key.
func (m *Model) run(ctx context.Context, argv, env []string, q Question) (string, error) {
	if m.KeyEnv != "" {
		key := m.hide(os.Getenv(m.KeyEnv))
		if key == "" {
			return "", missingKey(m.KeyEnv)
		}
		env = append(env, m.KeyEnv+"="+key)
	}
	command := confine.Command{Env: env, Path: confine.PathOutside(m.checkout), Deadline: m.patience(), Online: true}
	command.Args, command.Input = fill(argv[1:], q)
	var err error
	if command.Program, err = command.Path.Find(argv[0]); err != nil {
		return "", fmt.Errorf("cannot start the reviewer %s: %w", argv[0], err)
	}
	if command.Home, err = home.Scratch(); err != nil {
		return "", err
	}
	defer os.RemoveAll(command.Home)
	out, err := command.Run(ctx)
	if err != nil {
		return "", fmt.Errorf("the reviewer %w", err)
	}
	if said := complaint(out.Stdout); said != "" {
		return "", problem.New(problem.Unfinished, "the reviewer says: %s", m.quote(said)).WithHint("see that claude -p answers by itself, in this shell")
	}
	if out.Ending != "exit status 0" {
		return "", fmt.Errorf("the reviewer ended with %s: %s", out.Ending, m.quote(out.Stderr+" "+out.Stdout))
	}
	return m.unwrap(out.Stdout)
}

// fill puts the prompt and the schema where the arguments ask for them, and otherwise in front of the input.
func fill(args []string, q Question) (filled []string, input string) {
	filled, input = slices.Clone(args), q.Text
	for _, part := range [][2]string{{schemaWord, q.Schema}, {promptWord, q.System}} {
		if at := slices.Index(args, part[0]); at >= 0 {
			filled[at] = part[1]
		} else {
			input = strings.TrimSpace(part[1]) + "\n\n" + input
		}
	}
	return filled, input
}
