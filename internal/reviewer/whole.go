package reviewer

import (
	"unicode"

	"trustwarden/internal/problem"
)

// checkWhole fails if a server counted too few tokens to have read all of q. A local one
// with a small context drops the rest in silence, and its model then finds nothing wrong.
// A count of zero is a server that does not say.
func checkWhole(q Question, counted int) error {
	least := fewestTokens(q.System + "\n" + q.Text)
	if counted == 0 || counted >= least {
		return nil
	}
	return problem.New(problem.Unfinished, "the reviewer read %d tokens of at least %d: its server cut the prompt", counted, least).
		WithHint("give the model a larger context, or lower part_bytes")
}

// fewestTokens counts the pieces into which tokenisers split text before they look
// anything up: words, numbers, and runs of signs that lead into no word. Bytes would
// not do, since one token can hold a whole run of spaces or dashes. A tenth is taken
// off for the few that join "don't" and the like.
func fewestTokens(text string) int {
	const space, letter, digit, sign = 0, 1, 2, 3
	pieces, last := 0, space
	for _, r := range text {
		class := sign
		switch {
		case unicode.IsSpace(r):
			class = space
		case unicode.IsLetter(r) || unicode.IsMark(r):
			class = letter
		case unicode.IsNumber(r):
			class = digit
		}
		if class != last && class != space && (class != letter || last != sign) {
			pieces++
		}
		last = class
	}
	return pieces - pieces/10
}
