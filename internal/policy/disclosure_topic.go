package policy

// A Topic is something that a description may own up to, or rule out.
type Topic struct{ admitted, denied string }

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
	Network = Topic{
		denied: "no network|without network|no internet|without internet|fully offline|works offline|runs offline|entirely offline|" +
			"completely offline|offline only|never leaves|nothing leaves|no data leaves|locally only|local only|fully local|" +
			"100 local|entirely local*|completely local*|sends nothing|nothing is sent|no external calls",
	}
	Sending = Topic{
		admitted: "send*|sent|upload*|post|posts|posted|forward*|sync*|stream*|export*|share*|submit*|transmit*|ships|report*|trac*|logs|captur*",
		denied:   Network.denied + "|never sends|no data is sent",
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
	hedged := func(c clause) bool {
		return c.has("except|unless|other than|optional*|by default|mode|also|until|apart from")
	}
	return t.any(func(c clause) bool { return c.has(topic.denied) }) && !t.any(hedged)
}
