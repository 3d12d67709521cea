package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"trustwarden/internal/report/inert"
	"trustwarden/redflags"
	"trustwarden/terms"
	"trustwarden/vet"
)

// Markdown writes a vet's report for a pull request or a job summary.
func Markdown(w io.Writer, r *vet.Report, opts Options) error {
	d := &Document{Options: opts}
	d.opening(r)
	d.Block("From %s, %s %s.", inert.MarkdownCode(r.Source), pinLabel(r.SHA), cmp.Or(inert.MarkdownCode(r.SHA), "none"))
	if r.Understood != "" {
		d.Block("Given %s.", inert.Markdown(r.Understood))
	}
	d.items(r.Items)
	if facts := releaseFacts(r.Release); facts != "" {
		d.Block("Its registry says: %s.", inert.Markdown(facts))
	}
	d.whatRuns(r)
	d.followed(r.Followed)

	summary, unread := tally(r.Coverage)
	d.Block("### Files")
	d.Table([]string{"UNREAD", "Role", "Why"}, len(unread), func(i int) []string {
		return []string{inert.MarkdownCode(unread[i].File), string(unread[i].Role), inert.Markdown(unread[i].Reason)}
	})
	d.Block("%s.", summary)
	return d.finish(w, r)
}

// finish writes the findings and all that follows them.
func (d *Document) finish(w io.Writer, r *vet.Report) error {
	d.findings(r.Findings)
	d.provenance(r.Provenance)
	d.secondOpinions(r)
	d.terms(termsBeforeInstall(r))
	d.gatewarden(r.Gatewarden, r.Findings)
	d.bullets("Nobody has checked", r.Unchecked)
	d.install(r)
	return d.Flush(w)
}

func (d *Document) opening(r *vet.Report) {
	d.Block("## %s: %s %s", r.Verdict, inert.Markdown(r.Kind), inert.MarkdownCode(r.Name))
	if r.Description != nil && d.Snippets {
		d.Block("Untrusted text, its own description: %s", inert.MarkdownCode(r.Description.Text))
	}
	if r.Verdict == vet.Fail {
		d.Block("%s %s.", meaning(r.Verdict), inert.Markdown(whyItFails(r)))
	} else {
		d.Block("%s", meaning(r.Verdict))
	}
	d.bullets("", r.Reasons)
	d.Block("%s, under %s.", d.Stamp(inert.MarkdownCode(r.Version)), inert.Markdown(policyName(r)))
}

func (d *Document) whatRuns(r *vet.Report) {
	d.Block("### What runs")
	if len(r.EntryPoints) == 0 {
		d.Block("No entry point was found.")
	}
	d.Table([]string{"What", "When", "Declared in", "Reaches"}, len(r.EntryPoints), func(i int) []string {
		e := r.EntryPoints[i]
		return []string{
			inert.Markdown(e.Kind) + " " + inert.MarkdownCode(e.Name), inert.Markdown(e.When + ifProject(e)),
			inert.MarkdownCode(Place(e.File, e.Line)), d.codeList(e.Reaches),
		}
	})
	list := abilities(r.Capabilities)
	d.Table([]string{"Capability", "Subjects"}, len(list), func(i int) []string {
		return []string{inert.Markdown(list[i].label), d.codeList(list[i].subjects)}
	})
}

// findings writes a table of findings, the weightiest first.
func (d *Document) findings(findings []redflags.Finding) {
	d.Block("### Findings")
	if len(findings) == 0 {
		d.Block("None.")
	}
	advise := vet.Decide(findings) != vet.Fail
	d.Table([]string{"Severity", "Rule", "Where", "What"}, len(findings), func(i int) []string {
		f := findings[i]
		what := inert.Markdown(strings.TrimSpace(f.Message + " " + Guess(f).Text))
		if f.Snippet != nil && d.Snippets {
			what += "<br>Untrusted text: " + inert.MarkdownCode(f.Snippet.Text)
		}
		if advise && f.Severity == redflags.Hold {
			what += "<br>To clear " + inert.MarkdownCode(f.ID) + ": " + inert.Markdown(f.Clears)
		}
		where := cmp.Or(chain(f, inert.MarkdownCode), inert.MarkdownCode(Place(f.File, f.Line)))
		return []string{inert.Markdown(string(f.Severity)), inert.MarkdownCode(f.Rule), where, what}
	})
}

func (d *Document) secondOpinions(r *vet.Report) {
	d.Block("### Scanners")
	if len(r.Scanners) == 0 {
		d.Block("None ran.")
	}
	d.Table([]string{"Scanner", "Status", "Outcome"}, len(r.Scanners), func(i int) []string {
		s := r.Scanners[i]
		return []string{inert.Markdown(strings.TrimSpace(s.Name + " " + s.Version)), inert.Markdown(string(s.Status)), inert.Markdown(scannerOutcome(s))}
	})
	if len(r.Readings) > 0 {
		d.Block("### Readings")
		d.Block("Holds that were looked at and found harmless, so they became terms.")
	}
	d.Table([]string{"Finding", "File", "Role", "Why it falls", "By"}, len(r.Readings), func(i int) []string {
		reading := r.Readings[i]
		return []string{
			inert.MarkdownCode(reading.Finding), inert.MarkdownCode(reading.File),
			inert.Markdown(string(reading.Role)), inert.Markdown(reading.Reason), inert.Markdown(reading.Giver()),
		}
	})
}

// terms writes the terms of an install, each with its commands.
func (d *Document) terms(list []terms.Term) {
	if len(list) > 0 {
		d.Block("### Terms")
	}
	for _, term := range list {
		d.Block("**%s.** %s", inert.Markdown(term.ID), inert.Markdown(term.Text))
		if len(term.Commands) > 0 {
			d.Block("%s", inert.MarkdownBlock("sh", strings.Join(term.Commands, " &&\n")))
		}
	}
}

// gatewarden writes the rules as a list, and then as a fragment of settings.json.
func (d *Document) gatewarden(controls []terms.Control, findings []redflags.Finding) {
	if len(controls) == 0 {
		return
	}
	d.Block("### Rules for gatewarden")
	d.Block("Each blocks something that you have yet to approve. gatewarden is a separate tool that edits settings.")
	answered := answers(findings)
	for _, c := range controls {
		fmt.Fprintf(&d.text, "- %s: %s (%s). %s\n",
			inert.MarkdownCode(c.Setting), inert.MarkdownCode(strings.Join(jsonWords(c.Value), " ")),
			inert.Markdown(answered(c)), inert.Markdown(c.Limits))
	}
	d.Block("\nThese are not applied. The same, for `settings.json`:")
	d.Block("%s", inert.MarkdownBlock("json", strings.Join(pack(jsonWords(terms.Settings(controls)), 100), "\n")))
}
