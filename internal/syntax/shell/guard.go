package shell

import (
	"errors"
	"runtime"
	"strings"

	"trustwarden/internal/source/tree"
)

const tooDeep = "it is nested too deeply"

// A guard feeds the parser, and starves it once it has recursed too far or built
// too large a statement. It has no limits of its own, and neither an overflow
// of the stack nor a lack of memory can be recovered from.
type guard struct {
	rest    string
	reads   int
	tokens  int // roughly, in the statement at hand
	refusal string
}

func (g *guard) Read(p []byte) (int, error) {
	// A read is 1 KB. Counting frames is not free, and a few KB cannot overflow the stack.
	const framesPerLevel, mostTokens, readsPerCount = 12, 1_000_000, 8
	var beyond [1]uintptr
	switch g.reads++; {
	case g.rest == "":
	case g.reads%readsPerCount == 0 && runtime.Callers(tree.MaxNesting*framesPerLevel, beyond[:]) > 0:
		g.refusal = tooDeep
	case g.tokens > mostTokens:
		g.refusal = "a statement is too long"
	}
	if g.refusal != "" {
		return 0, errors.New(g.refusal)
	}
	n, err := strings.NewReader(g.rest).Read(p)
	for i := 1; i < n && g.tokens+len(g.rest) > mostTokens; i++ { // a short text cannot have too many
		if p[i] > ' ' && (p[i-1] <= ' ' || strings.IndexByte(";&|<>$'\"`", p[i]) >= 0) {
			g.tokens++
		}
	}
	g.rest = g.rest[n:]
	return n, err
}
