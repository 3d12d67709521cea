package refresh

import (
	"encoding/xml"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"trustwarden/scanners"
)

func reviewScanner(b *block, pages map[string]page) (Outcome, string) {
	docs, feed := pages[address(b.URL)], pages[b.Releases]
	switch {
	case docs.fault != "":
		return Unread, docs.fault
	case !docs.names(b.Name):
		return Unread, "the page does not name it"
	case b.Releases == "":
		return Confirmed, ""
	case feed.fault != "":
		return Unread, feed.fault
	}
	all := releases(feed.raw)
	if len(all) == 0 {
		return Unread, "the feed lists no release"
	}
	// Recommending a release whose report no adapter reads would cost the user a second reader.
	newest := all[0]
	if at := slices.IndexFunc(all, func(version string) bool { return scanners.Reads(b.Name, version) }); at > 0 && isAfter(all[at], b.Version) {
		newest = all[at]
	}
	switch order := slices.Compare(numbers(newest), numbers(b.Version)); {
	case order < 0: // a feed holds only the latest few, which may all be of an older line
		return Unread, "the newest release in the feed is " + newest + ", which is before " + b.Version
	case order == 0:
		return Confirmed, ""
	case !scanners.Reads(b.Name, newest):
		return Confirmed, newest + " is out, but this trustwarden is not known to read its report"
	}
	return Repinned, b.repin(newest)
}

func isAfter(version, other string) bool { return slices.Compare(numbers(version), numbers(other)) > 0 }

// repin moves the version, the image's tag and a Go module's major version together.
func (b *block) repin(version string) (detail string) {
	detail = b.Version + " -> " + version
	b.set("version", strconv.Quote(version))
	if repository, ok := strings.CutSuffix(b.Image, b.Version); ok {
		b.set("image", strconv.Quote(repository+version))
		detail += ", image " + repository + version
	}
	was, _, _ := strings.Cut(b.Version, ".")
	is, _, _ := strings.Cut(version, ".")
	if install := strings.Replace(b.Install, "/v"+was+"/", "/v"+is+"/", 1); install != b.Install {
		b.set("install", strconv.Quote(install))
	}
	return detail
}

// releases returns the versions among the tags of an Atom feed, the highest first. It
// takes only digits and dots, so that no pre-release and nothing a shell would obey gets into an install step.
func releases(feed string) (all []string) {
	var atom struct {
		XMLName xml.Name `xml:"feed"`
		Entries []struct {
			Title string `xml:"title"`
			Link  struct {
				Href string `xml:"href,attr"`
			} `xml:"link"`
		} `xml:"entry"`
	}
	if xml.Unmarshal([]byte(feed), &atom) != nil {
		return nil
	}
	for _, entry := range atom.Entries {
		tag := strings.TrimSpace(entry.Title)
		if entry.Link.Href != "" {
			tag, _ = url.PathUnescape(path.Base(entry.Link.Href))
		}
		if version := strings.TrimPrefix(tag, "v"); numbers(version) != nil {
			all = append(all, version)
		}
	}
	slices.SortFunc(all, func(a, b string) int { return slices.Compare(numbers(b), numbers(a)) })
	return all
}

// numbers returns the parts of a version such as 1.2.3, or nil for anything else.
func numbers(version string) (parts []uint64) {
	for part := range strings.SplitSeq(version, ".") {
		n, err := strconv.ParseUint(part, 10, 32)
		if err != nil || !strings.Contains(version, ".") {
			return nil
		}
		parts = append(parts, n)
	}
	return parts
}
