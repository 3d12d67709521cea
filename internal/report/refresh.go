package report

import (
	"fmt"
	"io"
	"strings"

	"trustwarden/internal/cli/refresh"
)

// Refresh writes what became of each reference's rows.
func Refresh(w io.Writer, r *refresh.Report, opts Options) error {
	p := NewPage(w, opts)
	word := Good.Of("CURRENT")
	if r.Unread > 0 {
		word = Warning.Of("UNFINISHED")
	} else if r.Changed > 0 {
		word = Caution.Of("CHANGED")
	}
	p.Banner(word, fmt.Sprintf("%d confirmed, %d changed, %d unread.", len(r.Rows)-r.Changed-r.Unread, r.Changed, r.Unread))
	for _, rows := range groupBy(r.Rows, func(row refresh.Row) string { return row.File }) {
		p.Heading(rows[0].File, "")
		for _, alike := range groupBy(rows, func(row refresh.Row) string { return string(row.Outcome) + row.Detail + row.Checked }) {
			row, names := alike[0], distinct(alike, func(row refresh.Row) string { return row.Name })
			tone, detail := Caution, row.Detail
			switch row.Outcome {
			case refresh.Confirmed:
				tone = Faint
			case refresh.Unread:
				tone, detail = Warning, detail+"; the stamp stays at "+row.Checked
			}
			p.Item(2, tone.Of(string(row.Outcome)), len("confirmed  "), Strong.Of(strings.Join(names, ", ")), Plain.Of(detail))
		}
	}
	if len(r.Written) == 0 {
		p.Heading("Written", "nothing")
	} else {
		p.Heading("Written", strings.Join(r.Written, ", "))
	}
	return p.Flush()
}
