package scanners

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"

	"trustwarden/internal/engine/evidence"
	"trustwarden/internal/report/sarif"
)

// pathOf takes a URI that does not decode for a plain path, which many tools write.
func pathOf(f sarif.ArtifactLocation) string {
	if decoded, err := url.PathUnescape(f.URI); err == nil {
		return decoded
	}
	return f.URI
}

// parseSARIF counts suppressed results too, since it is the candidate that
// suppressed them. If refine is set, it has the last word on each hit.
func parseSARIF(text string, refine func(hit *evidence.Hit, message string)) (findings, error) {
	var report sarif.Log
	if json.Unmarshal([]byte(text), &report) != nil || len(report.Runs) == 0 {
		return findings{}, errNoReport
	}
	var found findings
	var failure error
	for _, run := range report.Runs {
		found.version = cmp.Or(found.version, run.Tool.Driver.SemanticVersion, run.Tool.Driver.Version)
		found.hits = append(found.hits, sarifHits(run, refine)...)
		failure = cmp.Or(failure, accountFor(run, &found))
	}
	return found, failure
}

func sarifHits(run sarif.Run, refine func(*evidence.Hit, string)) []evidence.Hit {
	defaults := map[string]string{}
	for _, rule := range run.Tool.Driver.Rules {
		defaults[rule.ID] = rule.DefaultConfiguration.Level
	}
	var hits []evidence.Hit
	for _, r := range run.Results {
		if r.Kind == "pass" || r.Kind == "notApplicable" {
			continue
		}
		hit := evidence.Hit{Rule: r.RuleID, Level: level(cmp.Or(r.Level, defaults[r.RuleID], "warning"))}
		if len(r.Locations) > 0 {
			at := r.Locations[0].Physical
			hit.File, hit.Line, hit.Match = pathOf(at.Artifact), at.Region.StartLine, at.Region.Snippet.Text
		}
		if refine != nil {
			refine(&hit, r.Message.Text)
		}
		hits = append(hits, hit)
	}
	return hits
}

// accountFor notes the files that the run lists and those that it complains of.
func accountFor(run sarif.Run, found *findings) error {
	if run.Results == nil {
		return errNoReport
	}
	for _, artifact := range run.Artifacts {
		found.reported = append(found.reported, pathOf(artifact.Location))
	}
	for _, call := range run.Invocations {
		if call.ExecutionSuccessful != nil && !*call.ExecutionSuccessful {
			return errors.New("says that its analysis failed")
		}
		for _, notice := range call.Notifications {
			for _, at := range notice.Locations {
				if level(cmp.Or(notice.Level, "warning")) > evidence.Low {
					found.skipped = append(found.skipped, pathOf(at.Physical.Artifact))
				}
			}
		}
	}
	return nil
}
