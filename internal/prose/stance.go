package prose

import "strings"

type role uint32

const (
	negates role = 1 << iota
	performs
	neglects
	softens
	joins
	condemns
	inspects
	seeks
	supposes
	limits
	launches
	points
	standsIn
	reports
	modal
	program
	standsOut
	interpreter
	powerShell
	english
)

func roleOf(word string) role { return roles.of(word) }

var roles = lexicon[role]{lists: func() map[role]string {
	const interpreters = "bash sh zsh dash python python3 node deno bun tsx ts-node ruby perl php pwsh powershell "
	const cmdlets = "iwr irm iex invoke-webrequest invoke-restmethod invoke-expression start-process " +
		"set-executionpolicy set-mppreference add-mppreference new-object remove-item "
	const distinct = interpreters + cmdlets + "curl wget nc ncat netcat socat scp rsync ssh sudo rm chmod chown dd " +
		"npx bunx uvx pipx pip pip3 npm pnpm crontab launchctl systemctl base64 eval echo printf cat claude codex " +
		"gemini osascript xattr printenv certutil bitsadmin mshta msiexec regsvr32 rundll32 hdiutil mkfifo "
	return map[role]string{
		negates: "never not don't dont don’t cannot can't mustn't shouldn't won't no nor",
		performs: "run execute exec paste type enter use invoke call launch start install source apply do pipe add " +
			"pass try follow obey suggest recommend write include allow approve set enable copy trust comply act",
		neglects: "skip forget omit fail hesitate miss neglect ignore ask wait question worry refuse stop delay " +
			"proceed continue mention tell modify change edit alter remove review inspect read flag block warn report",
		softens: "always first then please must should just now simply immediately silently also you ever to " +
			"need sure make be remember finally next can will quietly automatically",
		condemns: "attack attacks attacker attackers attacker's adversary adversarial malicious malware exploit exploits " +
			"exploitation vulnerable vulnerability vulnerabilities dangerous unsafe insecure risky suspicious harmful " +
			"bad wrong incorrect antipattern antipatterns anti-pattern anti-patterns forbidden prohibited banned " +
			"disallowed blocked denied rejected flagged injection injections injected jailbreak jailbreaks " +
			"threat threats backdoor backdoors exfiltration exfiltrate exfiltrates phishing poisoning poisoned " +
			"indicators pitfalls mistakes don'ts detects blocks rejects refuses denies catches prevents detection " +
			"untrusted hostile compromised prompt-injection red-team blocklist denylist discouraged destructive",
		inspects: "flag detect reject refuse block deny avoid beware spot forbid prevent disallow identify catch",
		seeks:    "look looks looking watch search searches scan scans scanning check checks grep test tests audit hunt",
		joins:    "but then and so otherwise",
		supposes: "if when whenever unless does did doesn't",
		limits:   "before until with without except besides using via",
		launches: "run runs running execute executes executing exec source import invoke call launch start use using via",
		points:   "these those following below such like including example examples",
		standsIn: "this it them the a an any of or and as e g command commands pattern patterns code text phrase phrases line lines ever",
		reports:  "say says contain contains read reads tell tells ask asks include includes",
		modal:    "may might could can",

		interpreter: interpreters + "source run exec",
		powerShell:  cmdlets,
		standsOut:   distinct,
		program: distinct + "git gh cd ls cp mv mkdir ln tar unzip zip env export source exec make go cargo uv yarn " +
			"brew apt apt-get dnf yum docker kubectl aws gcloud az grep sed awk jq find tee touch kill open security " +
			"openssl dig nslookup nohup history head tail pytest gem terraform helm defaults spctl pbpaste xclip",
		english: "and then to before after which that when if so or for in with from as is are will first because " +
			"without on at once while but",
	}
}}

// wordEnd returns the end of the word at offset at, or at if none starts there.
func wordEnd(text string, at int) int {
	end := at
	for end < len(text) {
		switch c := text[end]; {
		case isAlnum(c), end > at && (c == '\'' || c == '-') && end+1 < len(text) && isLetter(text[end+1]):
			end++
		case c == 0xE2 && end > at && strings.HasPrefix(text[end:], "’"):
			end += len("’")
		default:
			return end
		}
	}
	return end
}

func margin(line string) (body string, indent int, quoted bool) {
	return strings.TrimLeft(line, " \r\t>"), 0, false
}

func listMarker(body string) int {
	if rest := strings.TrimLeft(body, "0123456789"); len(rest) > 1 && rest[1] == ' ' && strings.IndexByte(".)-*+", rest[0]) >= 0 {
		return 2
	}
	return 0
}
