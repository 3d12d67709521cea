package report

import (
	"io"

	"trustwarden/internal/report/inert"
	"trustwarden/vet"
)

// TermsText writes only a report's terms and rules for gatewarden, none left out.
func TermsText(w io.Writer, r *vet.Report, opts Options) error {
	p := NewPage(w, opts)
	p.Verdict(r.Verdict, termsWithheld(r))
	p.candidate(r)
	p.Verbose = true
	p.terms(r.Terms)
	p.gatewarden(r.Gatewarden, r.Findings)
	p.unchecked(r.Unchecked)
	return p.Flush()
}

// TermsMarkdown is [TermsText] as Markdown.
func TermsMarkdown(w io.Writer, r *vet.Report) error {
	d := &Document{}
	d.Block("## %s: %s %s", r.Verdict, inert.Markdown(r.Kind), inert.MarkdownCode(r.Name))
	d.Block("%s", meaning(r.Verdict))
	d.bullets("", termsWithheld(r))
	d.terms(r.Terms)
	d.gatewarden(r.Gatewarden, r.Findings)
	d.bullets("Nobody has checked", r.Unchecked)
	return d.Flush(w)
}

// termsWithheld gives the reasons why there are no terms, if there are none.
func termsWithheld(r *vet.Report) []string {
	if len(r.Terms) > 0 {
		return nil
	}
	return r.Reasons
}
