// Package refresh reads the dated references again from the pages that they
// cite. Only a page that is plainly the real one can take a control away.
package refresh

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"trustwarden/internal/home"
	"trustwarden/internal/problem"
	"trustwarden/references"
	"trustwarden/vet"
)

var files = []string{"hosts.toml", "scanners.toml"}

// An Outcome is what became of one row.
type Outcome string

// The outcomes. All but Unread give the row today's stamp.
const (
	Confirmed Outcome = "confirmed"
	Repinned  Outcome = "re-pinned"
	Dropped   Outcome = "dropped"
	Restored  Outcome = "restored" // it was dropped, and the page carries it again
	Unread    Outcome = "unread"
)

// A Report is what one refresh found.
type Report struct {
	Schema  int      `json:"schema"`
	Mode    string   `json:"mode"`
	Changed int      `json:"changed"` // rows that were re-pinned, dropped or restored
	Unread  int      `json:"unread"`
	Rows    []Row    `json:"rows"`
	Written []string `json:"written"`
}

// A Row is one control or scanner.
type Row struct {
	File    string  `json:"file"`
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	Detail  string  `json:"detail"`
	Checked string  `json:"checked"` // its stamp now
}

// Options says where the result goes.
type Options struct {
	// Out is the folder to write to, by default the user's own. A reference
	// that is already in a folder named here is the one that is refreshed.
	Out   string
	Check bool // write nothing
	Today time.Time
}

// Run refreshes each reference.
func Run(ctx context.Context, opts Options) (*Report, error) {
	var docs []*document
	for _, name := range files {
		doc, err := load(name, opts.Out)
		if err != nil {
			return nil, err
		}
		docs = append(docs, doc)
	}
	pages := fetchAll(ctx, docs)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	r := &Report{Schema: vet.Schema, Mode: "refresh", Rows: []Row{}, Written: []string{}}
	for _, doc := range docs {
		before := doc.String()
		r.review(doc, pages, opts.Today.UTC().Format(time.DateOnly))
		if opts.Check || doc.String() == before {
			continue
		}
		path, err := write(doc, opts.Out)
		if err != nil {
			return nil, err
		}
		r.Written = append(r.Written, path)
	}
	return r, nil
}

func load(name, dir string) (*document, error) {
	if dir != "" {
		path := filepath.Join(dir, name)
		text, err := home.ReadRegular(path, 1<<20)
		if err == nil {
			return parse(path, text)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return nil, problem.New(problem.Unfinished, "cannot read the reference: %w", err).WithHint("give --out a folder")
		}
	}
	text, err := references.Read(name)
	if err != nil {
		return nil, err
	}
	return parse(name, string(text))
}

func write(doc *document, dir string) (path string, err error) {
	if dir == "" {
		if dir, err = home.Config("references"); err != nil {
			return "", err
		}
	}
	path = filepath.Join(dir, doc.name)
	if _, err := parse(path, doc.String()); err != nil {
		return "", err
	}
	return path, home.Write(path, []byte(doc.String()))
}

// review checks each row, and stamps the file with the oldest of their dates.
func (r *Report) review(doc *document, pages map[string]page, today string) {
	oldest := today
	for _, b := range doc.rows {
		row := Row{File: doc.name, Name: b.Key + b.Name, Checked: b.Checked.Format(time.DateOnly)}
		if b.Key != "" {
			row.Outcome, row.Detail = reviewControl(b, doc, pages)
		} else {
			row.Outcome, row.Detail = reviewScanner(b, pages)
		}
		if row.Outcome == Unread {
			r.Unread++
		} else {
			row.Checked = today
			b.set("checked", today)
		}
		if row.Outcome != Unread && row.Outcome != Confirmed {
			r.Changed++
		}
		oldest, r.Rows = min(oldest, row.Checked), append(r.Rows, row)
	}
	doc.head.set("checked", oldest)
}

func reviewControl(b *block, doc *document, pages map[string]page) (Outcome, string) {
	p := pages[address(b.URL)]
	switch {
	case p.fault != "":
		return Unread, p.fault
	case p.says(b.Phrase) && b.isDropped():
		b.file("control")
		return Restored, "the page carries it again"
	case p.says(b.Phrase):
		return Confirmed, ""
	}
	// A page that has lost most of its controls at once is likelier to be another page.
	others := slices.DeleteFunc(slices.Clone(doc.rows), func(o *block) bool { return o == b || address(o.URL) != address(b.URL) })
	kept := len(slices.DeleteFunc(slices.Clone(others), func(o *block) bool { return !p.says(o.Phrase) }))
	switch {
	case 2*kept < len(others) || len(others) == 0 && !p.names(doc.Host):
		return Unread, "the page does not look like the documentation"
	case b.isDropped():
		return Confirmed, "it is still gone"
	}
	b.file("dropped")
	return Dropped, "the page no longer says " + b.Phrase
}
