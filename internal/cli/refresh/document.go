package refresh

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"trustwarden/internal/files/data"
	"trustwarden/internal/problem"
)

// A document is a reference as its lines, which are edited in place so that its
// comments stay and a maintainer's diff shows only what changed.
type document struct {
	name string
	Host string
	head *block
	rows []*block
}

// A block is the top of the file, or one row with its header.
type block struct {
	lines []string
	fields
}

type fields struct {
	Key, Phrase                             string // of a control
	Name, Version, Releases, Image, Install string // of a scanner
	URL                                     string
	Checked                                 time.Time
}

func parse(path, text string) (*document, error) {
	doc := &document{name: filepath.Base(path), head: &block{}}
	text = strings.TrimPrefix(text, "\ufeff")
	current := doc.head
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "[[") {
			current = &block{}
			doc.rows = append(doc.rows, current)
		}
		current.lines = append(current.lines, line)
	}
	if err := doc.decode(text); err != nil {
		return nil, problem.New(problem.Unfinished, "%s cannot be refreshed: it %w", path, err).
			WithHint("it was left as it is; mend it, or remove it to start from the built-in one")
	}
	return doc, nil
}

func (d *document) decode(text string) error {
	whole, err := data.Parse(data.TOML, text)
	if err != nil {
		return err
	}
	if whole.Root.Get("version").Text() != "1" {
		return errors.New("is not of version 1")
	}
	d.Host = whole.Root.Get("host").Text()
	for i, b := range d.rows {
		_, err := toml.Decode(strings.Join(b.lines[1:], ""), &b.fields)
		if err != nil || b.URL == "" || b.Checked.IsZero() || (b.Key == "" || b.Phrase == "") && (b.Name == "" || b.Version == "") {
			return fmt.Errorf("lacks a field in row %d", i+1)
		}
	}
	return nil
}

func (d *document) String() string {
	lines := slices.Clone(d.head.lines)
	for _, b := range d.rows {
		lines = append(lines, b.lines...)
	}
	return strings.Join(lines, "")
}

// set gives a key that the block has a new value, which is written as TOML.
func (b *block) set(key, value string) {
	for i, line := range b.lines {
		if name, _, _ := strings.Cut(line, "="); strings.TrimSpace(name) == key {
			b.lines[i] = key + " = " + value + line[len(strings.TrimRight(line, "\r\n")):]
		}
	}
}

// file moves a row to another list. Terms read only the list "control".
func (b *block) file(list string) {
	_, rest, _ := strings.Cut(b.lines[0], "]]")
	b.lines[0] = "[[" + list + "]]" + rest
}

func (b *block) isDropped() bool { return strings.HasPrefix(b.lines[0], "[[dropped]]") }
