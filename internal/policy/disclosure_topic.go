package policy

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Topic is something that a description may own up to, or rule out.
type Topic struct {
	admitted, denied string
	isTraffic        bool // deniesTraffic reads its denials
}

// The topics. A denial must be an outright one, since it fails a candidate.
var (
	Hooks = Topic{
		admitted: "hook*|automatic*|auto|on every|on each|after every|after each|before every|before each|session start*|intercept*",
		denied:   "no hooks|without hooks|without any hooks|zero hooks|hook free|only runs when|runs only when you|nothing runs automatically",
	}
	Telemetry = Topic{
		admitted: telemetryWords,
		denied: "no telemetry|zero telemetry|without telemetry|without any telemetry|telemetry free|no analytics|no tracking|" +
			"collects no|collects nothing|not collect|never collects|no data is collected|no data collection",
	}
	Network = Topic{isTraffic: true}
	Sending = Topic{
		admitted:  "send*|sent|upload*|post|posts|posted|forward*|sync*|stream*|export*|share*|submit*|transmit*|ships|report*|trac*|logs|captur*",
		isTraffic: true,
	}
	Credentials = Topic{
		admitted: "credential*|token*|key|keys|keychain|secret*|login|log in|sign in|auth*|password*",
		denied:   "never reads your credentials|never reads credentials|not read credentials|not read your credentials|no access to credentials",
	}
)

const telemetryWords = "telemetry|analytics|usage data|usage stat*|usage metric*|usage event*|usage report*|usage ping*|" +
	"crash report*|error report*|anonymous usage|phones home"

// Admits reports whether the text speaks of a topic, other than to deny it.
func (t Text) Admits(topic Topic) bool {
	return t.any(func(c clause) bool { return c.affirms(topic.admitted) })
}

// Denies reports whether the text rules a topic out, and makes no exception.
func (t Text) Denies(topic Topic) bool {
	excepts := func(c clause) bool { return c.has("except|unless|other than|apart from|optional*|opt in|by default") }
	return t.any(func(c clause) bool {
		if !topic.isTraffic && !c.has(topic.denied) || c.has("mode|until|if|when|can") && !c.has("only runs when|runs only when you") {
			return false
		}
		return !topic.isTraffic || c.deniesTraffic()
	}) && !t.any(excepts)
}

// deniesTraffic reports whether some part of the clause says that nothing goes out, and nothing narrower.
func (c clause) deniesTraffic() bool {
	// The first two tests spare most descriptions the pattern. That keys stay is no promise about the rest.
	denies := c.has(negations+"|none") && c.has("upload*|send*|sent|transmit*|shared|leave*|phone*|network|internet|external|outbound|remote")
	stays := c.has("offline|local|locally|machine|device|computer|laptop|system|disk|browser") &&
		c.has("offline|stay*|fully|entirely|completely|wholly|100|purely|strictly|all|everything|only")
	if !denies && !stays || c.has("key|keys|token*|credential*|password*|secret*") {
		return false
	}
	parts := strings.FieldsFunc(strings.ReplaceAll(c.written, " and ", ","), func(r rune) bool { return strings.ContainsRune(",:()", r) })
	return slices.ContainsFunc(parts, func(part string) bool { return plainDenial().MatchString(wordsOf(part)) })
}

// plainDenial matches words that end in a denial, or in one and words that narrow nothing:
// not "no network calls to third parties", nor "never sends email".
var plainDenial = sync.OnceValue(func() *regexp.Regexp {
	const (
		anything = `(any |your |the )?(data|anything|files?|code|content|text|information|notes|documents)`
		nothing  = `(nothing|no (data|files?|code|content|text|information)|none of (your|the) \w+)`
		here     = `(your|the|this) (own |local )?(machine|device|computer|laptop|system|disk|browser)`
		wholly   = `(fully|entirely|completely|wholly|100|purely|strictly|all|everything|only)`
		is       = `( (is|are|gets?|will|be|ever))*`
		moved    = `(uploaded|sent|transmitted|shared)`
		denials  = nothing + is + ` (` + moved + `|leaves?)` +
			`|(never|not)( ever)? (leaves? ` + here + `|uploaded|phones? home|(uploads?|sends?|transmits?) ` + anything + `)` +
			`|(never|not)( ever)? (uses?|touch(es)?|access(es)?|connects? to) the (network|internet)` +
			`|(sends|uploads|transmits) ` + nothing +
			`|(no|zero|without( any)?|(never|not) makes?( any)?) (network|internet|uploads|(external|outbound|remote) (network |api )?(calls|requests|connections))` +
			`|` + wholly + `( (runs?|stays?|happens|processing|is|done))* (offline|local|locally|on device|(on|in) ` + here + `)` +
			`|(works|runs) offline|(offline|local|locally) only|stays? on ` + here
		idle = `access|calls?|requests?|connections?|traffic|use|is|are|needed|required|made|at all|ever|whatsoever|anywhere|out|` +
			`to (any|a) server|to the (cloud|internet)|over the (network|internet)|(off |from |outside )?` + here
	)
	return regexp.MustCompile(` (` + denials + `)( (` + idle + `))* $|^ (an? )?` + wholly + ` (offline|local) `)
})
