package flow

// An inventory is what a run gathers, beside its facts, to say all that the code can do.
type inventory struct {
	said map[Speech]bool // what is in the trace already
}
