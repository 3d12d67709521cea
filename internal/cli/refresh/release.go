package refresh

import (
	"encoding/xml"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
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
	newest := newestRelease(feed.raw)
	switch order := slices.Compare(numbers(newest), numbers(b.Version)); {
	case newest == "":
		return Unread, "the feed lists no release"
	case order < 0: // a feed holds only the latest few, which may all be of an older line
		return Unread, "the newest release in the feed is " + newest + ", which is before " + b.Version
	case order == 0:
		return Confirmed, ""
	}
	return Repinned, b.repin(newest)
}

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

// newestRelease returns the highest version among the tags of an Atom feed. It
// takes only digits and dots, so that no pre-release and nothing a shell would obey gets into an install step.
func newestRelease(feed string) (newest string) {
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
		return ""
	}
	for _, entry := range atom.Entries {
		tag := strings.TrimSpace(entry.Title)
		if entry.Link.Href != "" {
			tag, _ = url.PathUnescape(path.Base(entry.Link.Href))
		}
		if version := strings.TrimPrefix(tag, "v"); slices.Compare(numbers(version), numbers(newest)) > 0 {
			newest = version
		}
	}
	return newest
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
