package refresh

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"trustwarden/internal/source/dial"
	"trustwarden/internal/source/tree"
)

// A page is what an address answered.
type page struct {
	raw   string
	text  string // what a reader would see
	fault string // why it cannot be relied on
}

func (p page) says(phrase string) bool {
	return phrase != "" && strings.Contains(p.text, phrase)
}

// names is says for a name, which a page may capitalise or write with spaces.
func (p page) names(name string) bool {
	plain := strings.NewReplacer("-", " ")
	return name != "" && strings.Contains(plain.Replace(strings.ToLower(p.text)), plain.Replace(strings.ToLower(name)))
}

func address(url string) string {
	page, _, _ := strings.Cut(url, "#")
	return page
}

// fetchAll gets each page and feed once.
func fetchAll(ctx context.Context, docs []*document) map[string]page {
	const atOnce = 4
	var urls []string
	for _, doc := range docs {
		for _, b := range doc.rows {
			for _, url := range []string{address(b.URL), b.Releases} {
				if url != "" && !slices.Contains(urls, url) {
					urls = append(urls, url)
				}
			}
		}
	}
	fetched := make([]page, len(urls))
	tree.AtOnce(atOnce, urls, func(i int, url string) { fetched[i] = fetch(ctx, url) })
	pages := map[string]page{}
	for i, url := range urls {
		pages[url] = fetched[i]
	}
	return pages
}

func fetch(ctx context.Context, url string) page {
	var body strings.Builder
	if err := dial.Get(ctx, url, "text/html, application/atom+xml, */*", dial.Terms{Limit: 16 << 20}, &body); err != nil {
		return page{fault: err.Error()}
	}
	return read(body.String())
}

// read takes the words out of HTML, and notices a page that stands in for the one asked for.
func read(raw string) page {
	var text, title strings.Builder
	inside, asksPassword := "", false
	for tokens := html.NewTokenizer(strings.NewReader(raw)); tokens.Next() != html.ErrorToken; {
		switch t := tokens.Token(); {
		case t.Type != html.TextToken:
			if inside = ""; t.Type == html.StartTagToken {
				inside = t.Data
			}
			for _, a := range t.Attr {
				asksPassword = asksPassword || t.Data == "input" && a.Key == "type" && strings.EqualFold(a.Val, "password")
			}
		case inside == "script" || inside == "style":
		default:
			if inside == "title" && title.Len() == 0 {
				title.WriteString(t.Data)
			}
			text.WriteString(t.Data)
		}
	}
	p := page{raw: raw, text: strings.Join(strings.Fields(text.String()), " ")}
	standIn := regexp.MustCompile(`(?i)^\W*(sign[ -]?in|log[ -]?in|[45]\d\d|error|(page )?not found|access denied|forbidden|just a moment|attention required|(service )?unavailable)\b`)
	if asksPassword || standIn.MatchString(title.String()) {
		p.fault = "the answer is a login or error page"
	}
	return p
}
