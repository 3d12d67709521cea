package tree

import (
	"trustwarden/internal/problem"
)

// MaxPath is the longest folder path that is descended into. No system can
// check out a longer one.
const MaxPath = 4096

// Gaps that every kind of source can have.
const (
	GapTooLarge = "over the 64 MiB limit for one file"
	GapTooDeep  = "a whole folder: its path is over 4096 bytes long"
)

// A Budget counts a candidate against its limits while it is being read. Each
// method returns the refusal once a limit is passed.
type Budget struct {
	limits         Limits
	files, folders int
	bytes, work    int64
}

// NewBudget starts a count.
func NewBudget(limits Limits) *Budget { return &Budget{limits: limits.OrDefault()} }

// Entry counts a file or a folder. An outsized path counts as several, since
// paths take memory too.
func (b *Budget) Entry(path string, folder bool) error {
	count, what := &b.files, "files"
	if folder {
		count, what = &b.folders, "folders"
	}
	if *count += 1 + len(path)/512; *count > b.limits.Files {
		return problem.New(problem.Unfinished, "the candidate has more than %d %s (--max-files)", b.limits.Files, what).
			WithHint("vet one folder of it with --path, or raise --max-files")
	}
	return nil
}

// File counts a file's content. One that is too large to be read costs nothing.
func (b *Budget) File(size int64) error {
	if size <= MaxRead {
		b.bytes += size
	}
	if b.bytes > b.limits.Bytes {
		return b.tooLarge("holds")
	}
	return nil
}

// Affords reports whether Work would accept n more bytes. It only reads b.
func (b *Budget) Affords(n int64) bool {
	// Honest chains of deltas cost a few times their result, or more when it is tiny.
	const factor, floor = 2, 256 << 20
	return (b.work+n-floor)/factor <= b.limits.Bytes
}

// Work counts bytes that were produced on the way to the content.
func (b *Budget) Work(n int64) error {
	if !b.Affords(n) {
		return b.tooLarge("unpacks to")
	}
	b.work += n
	return nil
}

func (b *Budget) tooLarge(verb string) error {
	return problem.New(problem.Unfinished, "the candidate %s more than %d bytes (--max-bytes)", verb, b.limits.Bytes).
		WithHint("vet one folder of it with --path, or raise --max-bytes")
}
