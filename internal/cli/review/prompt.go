package review

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"trustwarden/internal/report"
)

// The answers to a question. Any start of one will do.
const (
	leave    = "leave"
	accept   = "accept"
	reject   = "reject"
	oneByOne = "one by one"
)

// Confirm asks a question of ours at a terminal. An interrupt is a no.
func Confirm(ctx context.Context, in io.Reader, out io.Writer, question string, suggested bool) (bool, error) {
	prompt, answers := " [y/N] ", []string{"no", "yes"}
	if suggested {
		prompt, answers = " [Y/n] ", []string{"yes", "no"}
	}
	answer, err := pick(ctx, in, out, question+prompt, answers)
	if errors.Is(err, errOver) {
		return false, nil
	}
	return answer == "yes", err
}

// choose suggests an answer that decides nothing, so that a stray Enter is harmless.
func (w *walk) choose(ctx context.Context, findings int) (string, error) {
	prompt, answers := "[L]eave it on hold, [a]ccept it, or [r]eject the install? ", []string{leave, accept, reject}
	if findings > 1 {
		prompt = fmt.Sprintf("[L]eave on hold, [a]ccept all %d, go [o]ne by one, or [r]eject the install? ", findings)
		answers = append(answers, oneByOne)
	}
	return pick(ctx, w.In, w.Out, prompt, answers)
}

func (w *walk) reason(ctx context.Context) (string, error) {
	for {
		reason, err := readLine(ctx, w.In, w.Out, "Why is it safe? ")
		if err != nil || reason != "" && reason != report.ReasonPlaceholder {
			return reason, err
		}
		fmt.Fprintln(w.Out, "Say what you read, and why it is safe.")
	}
}

// pick asks until what is typed starts one of the answers. An empty line picks the first.
func pick(ctx context.Context, in io.Reader, out io.Writer, prompt string, answers []string) (string, error) {
	for {
		typed, err := readLine(ctx, in, out, prompt)
		if err != nil {
			return "", err
		}
		if i := slices.IndexFunc(answers, func(a string) bool { return strings.HasPrefix(a, strings.ToLower(typed)) }); i >= 0 {
			return answers[i], nil
		}
		fmt.Fprintf(out, "The answers are: %s.\n", strings.Join(answers, ", "))
	}
}

// readLine reads in raw mode, where Ctrl-C ends the review and not the command, which
// has still to record the answers so far. No text of the candidate's is ever in a prompt.
func readLine(ctx context.Context, in io.Reader, out io.Writer, prompt string) (string, error) {
	keyboard, ok := in.(*os.File)
	if !ok {
		return "", errOver
	}
	fd := int(keyboard.Fd())
	cooked, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(fd, cooked) }()
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{&keys{in: bufio.NewReader(in)}, out}, prompt)
	editor.SetBracketedPasteMode(true)
	defer editor.SetBracketedPasteMode(false)
	if width, height, err := term.GetSize(fd); err == nil && width > 0 {
		_ = editor.SetSize(width, height)
	}
	typed := make(chan string, 1)
	go func() {
		defer close(typed)
		if line, err := editor.ReadLine(); err == nil || errors.Is(err, term.ErrPasteIndicator) {
			typed <- strings.TrimSpace(line)
		}
	}()
	select {
	case line, ok := <-typed:
		if ok {
			return line, nil
		}
	case <-ctx.Done():
	}
	fmt.Fprint(out, "\r\n")
	return "", errOver
}

// keys keeps the later lines of a paste from answering the next question, or from
// reaching the shell. Where the terminal marks a paste, it becomes one line. Elsewhere
// what came with the first line is dropped with the buffer.
type keys struct {
	in      *bufio.Reader
	last    string
	pasting bool
}

func (k *keys) Read(p []byte) (int, error) {
	const interrupt, escape, pasteStart, pasteEnd = '\x03', '\x1b', "\x1b[200~", "\x1b[201~"
	n, err := k.in.Read(p)
	for i, key := range p[:n] {
		k.last = k.last[max(0, len(k.last)+1-len(pasteStart)):] + string(p[i:i+1])
		switch {
		case key == interrupt: // after Esc, the editor would take it for part of a sequence
			return 0, io.EOF
		case k.last == pasteStart || k.last == pasteEnd:
			k.pasting = k.last == pasteStart
		case k.pasting && key < ' ' && key != escape:
			p[i] = ' '
		}
	}
	return n, err
}
