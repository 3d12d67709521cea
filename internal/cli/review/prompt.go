package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"trustwarden/internal/report"
)

type answer uint8

const (
	leave answer = iota
	oneByOne
	accept
	reject
)

// Confirm asks a question of ours at a terminal. An interrupt is a no.
func Confirm(ctx context.Context, in io.Reader, out io.Writer, question string, suggested bool) (bool, error) {
	yes := suggested
	err := run(ctx, in, out, huh.NewConfirm().Title(question).Value(&yes))
	if errors.Is(err, errOver) {
		return false, nil
	}
	return yes && err == nil, err
}

// choose starts on an answer that decides nothing, so that a stray Enter is harmless.
func (w *walk) choose(ctx context.Context, findings int) (answer, error) {
	options := []huh.Option[answer]{
		huh.NewOption("Leave it on hold", leave), huh.NewOption("Accept it, with a reason", accept), huh.NewOption("Reject: do not install", reject),
	}
	if findings > 1 {
		options[0].Key, options[1].Key = "Leave them on hold", fmt.Sprintf("Accept all %d, with one reason", findings)
		options = append(options, huh.NewOption("Take them one by one", oneByOne))
	}
	var chosen answer
	err := run(ctx, w.In, w.Out, huh.NewSelect[answer]().Title("Your answer").Options(options...).Value(&chosen))
	return chosen, err
}

func (w *walk) reason(ctx context.Context) (string, error) {
	var reason string
	err := run(ctx, w.In, w.Out, huh.NewInput().Title("Why is it safe?").Value(&reason).Validate(func(text string) error {
		if text = strings.TrimSpace(text); text == "" || text == report.ReasonPlaceholder {
			return errors.New("say what you read, and why it is safe")
		}
		return nil
	}))
	return strings.TrimSpace(reason), err
}

// run shows one field, in the terminal's own palette. No text of the candidate's is ever put in one.
func run(ctx context.Context, in io.Reader, out io.Writer, field huh.Field) error {
	// Signals reach us through ctx. Bubble Tea's own handler races with it, and then never returns.
	form := huh.NewForm(huh.NewGroup(field)).WithProgramOptions(tea.WithoutSignalHandler()).
		WithViewHook(keepLastFrame()).WithTheme(huh.ThemeFunc(huh.ThemeBase16)).WithInput(in).WithOutput(out)
	err := form.RunWithContext(ctx)
	if ctx.Err() != nil || errors.Is(err, huh.ErrUserAborted) || err == nil && form.State != huh.StateCompleted {
		return errOver
	}
	return err
}

// keepLastFrame leaves the answer on the screen. A form ends on an empty frame,
// and what is left of the one before it may show another answer than was given.
func keepLastFrame() func(tea.View) tea.View {
	var last string
	return func(view tea.View) tea.View {
		last = cmp.Or(view.Content, last)
		view.Content = last
		return view
	}
}
