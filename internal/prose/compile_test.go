package prose

import (
	"testing"

	"trustwarden/internal/testutil"
)

func TestGrammarIsCurrent(t *testing.T) {
	testutil.CheckGenerated(t, "grammar_gen.go", "compiled", compile())
}
