package secret

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"math/rand/v2"
	"strings"
	"testing"

	"trustwarden/internal/files"
	"trustwarden/internal/source/tree"
)

const (
	base62 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	hex    = "0123456789abcdef"
)

func generated(seed uint64, alphabet string, n int) string {
	r, value := rand.New(rand.NewPCG(seed, 1)), make([]byte, n)
	for i := range value {
		value[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(value)
}

func find(text string) ([]Hit, *Redactor) {
	return Find(files.Read(tree.FromMap(map[string]string{"file": text})))
}

func TestEveryTokenFormat(t *testing.T) {
	for _, format := range tokenFormats {
		for prefix := range strings.FieldsSeq(format.prefixes) {
			body := generated(1, base62, format.least)
			switch format.kind {
			case signedToken:
				body += "." + body + "." + body
			case "AWS access key":
				body = strings.ToUpper(body)
			}
			text := "first\nuse " + prefix + body + " now"
			if hits, _ := find(text); len(hits) != 1 || hits[0] != (Hit{"file", 2, format.kind}) {
				t.Errorf("%s: got %v", prefix, hits)
			}
			if got := (*Redactor)(nil).Redact(text); got != "first\nuse [redacted] now" {
				t.Errorf("%s: got %q", prefix, got)
			}
		}
	}
}

func TestPlacesOfASecret(t *testing.T) {
	for _, form := range []string{
		`API_KEY=§`, `export ACME_KEY="§"`, `{"clientSecret": "§"}`, `{\"access_token\":\"§\"}`, `db_password: §`, `token := "§"`,
		`api_key: str = '§'`, `os.getenv("AUTH_TOKEN", "§")`, `${TOKEN:-§}`, `tool --api-key §`, `https://api.test/v1?apikey=§&q=1`,
		`//registry.example.test/:_authToken=§`, `redis://:§@cache.test`, `Authorization: Bearer §`, `h["X-Api-Key"] = "§"`,
		`https://api.test/v1?q=1&key=§#top`, `get(base + "/v1?key=§")`, `"https://api.test/?q=1\u0026key=§"`, `https://x-access-token:§@git.test/a`,
		`auth=("me", "§")`, `auth=(env["USER"],'§'))`, `auth=("§", "")`, `HTTPBasicAuth("me", "§")`, `-H "Cookie: theme=dark; sid=§" a.test`,
		`cookies={"theme": "dark", "sid": "§"}`, `curl -b 'sid=§' a.test`, `curl --cookie sid=§`, `SESSION_COOKIE=§`,
		`process.env.API_TOKEN || "§"`, `const apiKey = env.A ?? env.B ?? '§'`, `os.getenv("DB_PASSWORD") or "§"`, `PASSWORD=https://me:§@a.test`,
		"[\"--password\",\n    \"§\"]", "const apiKey =\r\n  '§';", `API_KEY = b'§'`, `API_KEY = """§"""`, `Server=db;Pwd=§;`, `Server=db; Pwd=§`, `"postgres:\/\/me:§@db.test\/a"`,
		`-H 'Authorization: token §'`, `{"authorization": "§"}`, `Proxy-Authorization: Api-Key §`,
	} {
		for _, value := range []string{generated(2, base62, 24), generated(3, hex, 32)} {
			text := strings.Replace(form, "§", value, 1)
			hits, r := find(text)
			if got := r.Redact(text); len(hits) != 1 || got != strings.Replace(form, "§", Blank, 1) {
				t.Errorf("%s: got %v and %q", text, hits, got)
			}
		}
	}
}

func TestNoFinderHidesATokenFromAnother(t *testing.T) {
	token := "ghp_" + generated(1, base62, 36)
	for _, form := range []string{
		`DB_PASSWORD=§`, `PASSWORD="$A §"`, `--password §`, `curl -u me:§`, `https://me:§@a.test`, `https://§@a.test`, `https://a.test/?key=§`,
		`Bearer §`, `Bearer%20§`, `Cookie: a=§`, `auth=("me", "§")`, `token = "v1/§"`, `"--x\u003d§"`, "sk-ant-" + strings.Repeat("a", 300) + "-§",
	} {
		text := strings.Replace(form, "§", token, 1)
		if hits, _ := find(text); len(hits) != 1 || hits[0].Kind != "GitHub token" || strings.Contains(RedactUncut(text), token[:12]) {
			t.Errorf("%s: got %v and %q", form, hits, RedactUncut(text))
		}
	}
}

func TestAPasswordInAnAddressMayHoldPunctuation(t *testing.T) {
	for _, mark := range "(),;'" {
		text := "(postgres://me:k9Rw2z" + string(mark) + "Tq4@db.test/a)"
		if hits, r := find(text); len(hits) != 1 || r.Redact(text) != "(postgres://me:"+Blank+"@db.test/a)" {
			t.Errorf("%s: got %v and %q", text, hits, r.Redact(text))
		}
	}
}

func TestQueryValues(t *testing.T) {
	value, commit := generated(2, base62, 24), generated(3, hex, 40)
	for _, c := range []struct{ query, redacted, shown string }{
		{"?token=plainly1&read_only=true", "?token=§&read_only=true", "?token=§&read_only=§"},
		{"?k=" + value + "&X-Amz-Signature=a1", "?k=§&X-Amz-Signature=§", "?k=§&X-Amz-Signature=§"},
		{"?auth=oauth", "?auth=oauth", "?auth=§"},
		{"?ref=" + commit + ", a=b", "?ref=" + commit + ", a=b", "?ref=§, a=b"},
		{"?key=${KEY}&d=$(id)&e=", "?key=${KEY}&d=$(id)&e=", "?key=${KEY}&d=$(id)&e="},
	} {
		const address = "https://a.test/x=y"
		redacted := RedactUncut(address + c.query)
		for got, want := range map[*string]string{&redacted: c.redacted, new(WithoutQueries(redacted)): c.shown} {
			if *got != address+strings.ReplaceAll(want, "§", Blank) || RedactUncut(*got) != *got {
				t.Errorf("%s: got %s", c.query, *got)
			}
		}
	}
}

func TestPasswordsInCommands(t *testing.T) {
	for _, form := range []string{
		`curl -u deploy:§ https://a.test`, `curl -sSu 'deploy:§' a.test`, `curl -udeploy:§`, `curl --user=deploy:§`, `curl -u deploy:'§' a.test`,
		"curl a.test?a=1&b=2 \\\n  --proxy-user deploy:§", `["curl", "-u", "deploy:§"]`, `"curl -u \"deploy:§\" a.test"`, "`curl.exe -u me@a.test:§`",
		`wget --password=§ a.test`, `wget --http-password § a.test`, `mysql -u root -p§ shop`, `mysqldump -p'§'`, `sshpass -p § ssh -p 2222 a.test`,
		`docker login -u me -p § a.test`, `redis-cli -a §`, `smbclient -U me%§`, `sqlcmd -P "§"`, `PGPASSWORD=§ psql`, `SSHPASS=§ sshpass -e ssh`,
	} {
		for value, reported := range map[string]int{"Autumn2031": 1, "k9!Rw#2z": 1, generated(2, base62, 24): 1, "hunter2": 0} {
			text := strings.Replace(form, "§", value, 1)
			hits, r := find(text)
			if got := r.Redact(text); len(hits) != reported || got != strings.Replace(form, "§", Blank, 1) {
				t.Errorf("%s: got %v and %q", text, hits, got)
			}
		}
	}
}

func TestCommandsWithoutAPassword(t *testing.T) {
	for _, text := range []string{
		`curl -u "$USER:$PASS" a.test`, `curl -u me:${TOKEN}`, `curl -u me:<password>`, `curl -u USER:PASSWORD`, `curl -u me a.test:8443`,
		`curl a.test | docker run -u 1000:100000 app`, `mysql -p shop2031db`, `mysql -P3306 -p"$PW"`, `sshpass -e ssh -p 220022 a.test`,
		`docker login --password-stdin`, `docker run -p 8080:8080 mysql`, `["curl", "-u", login2Pair]`, `Give --password before the host.`,
		`connect(PASSWORD=settings.db2Password)`, `Basic usage2 is shown`,
		`auth=(user, password2)`, `auth=("me", "")`, `auth(req), "next2Step")`, `cookies = parseV2Cookies(header)`, `Cookie: sid=${SESSION_2}`, `token || "none"`,
		`['http://localhost:3000','me2@a.test']`, `'postgres://me:'+pw2+'@db.test'`, `authorization = base64EncodedOauth2Value`, `Authorization: token ${A}`,
		`password = f"Tmp{uuid4().hex}!"`, `password=r'^[a-zA-Z0-9]{8,}$'`, `http://[::1]:8080,admin@a.test`, `a.password="",a.path2=b.path2`,
	} {
		if hits, r := find(text); len(hits) > 0 || r.Redact(text) != text {
			t.Errorf("%s: got %v and %q", text, hits, r.Redact(text))
		}
	}
}

func TestBasicHeaderIsJudgedByItsPassword(t *testing.T) {
	for login, reported := range map[string]int{"me:k9Rw2z": 1, "username:password": 0} {
		text := "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(login))
		if hits, r := find(text); len(hits) != reported || r.Redact(text) != "Authorization: Basic "+Blank {
			t.Errorf("%s: got %v and %q", login, hits, r.Redact(text))
		}
	}
}

func TestWhatIsNoSecret(t *testing.T) {
	value := generated(4, base62, 32)
	for _, text := range []string{
		`token = os.environ["TOKEN"]`, `token: ${{ secrets.TOKEN }}`, `secret = readSecret2FromV3Vault(path)`, `token = base64EncodedOauth2Value`,
		`password = "changeme123"`, `API_KEY="<your key>"`, `key: "user-profile-v2"`, `max_tokens = 100000000`, `password: "Must be 8 or more"`,
		`public_key = "` + value + `"`, `token_hash = "` + value + `"`, `secret: "sha256:` + value + `"`, `nextPageToken: "` + value + `"`,
		"ghp_" + strings.Repeat("x", 36), "risk-" + value, "npm_config_registry", "https://user:${PASS}@host.test", "https://host.test:8443/@team",
		"-----BEGIN " + "PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----", "-----BEGIN PUBLIC KEY-----\n" + value + value,
	} {
		if hits, _ := find(text); len(hits) > 0 {
			t.Errorf("%s: got %v", text, hits)
		}
	}
}

func TestMostGeneratedValuesAreFound(t *testing.T) {
	const tries = 1000
	for _, alphabet := range []string{base62, hex, base62 + "+/"} {
		missed := 0
		for seed := range uint64(tries) {
			if hits, _ := find(`secret = "` + generated(seed, alphabet, 32) + `"`); len(hits) == 0 {
				missed++
			}
		}
		if t.Logf("missed %d of %d", missed, tries); missed > tries/50 {
			t.Errorf("too many of %s", alphabet)
		}
	}
}

func TestPrivateKey(t *testing.T) {
	der, err := x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed([]byte(generated(5, base62, 32))))
	if err != nil {
		t.Fatal(err)
	}
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: append(der, generated(6, base62, 57)...)}))
	for _, text := range []string{key, strings.ReplaceAll(key, "\n", `\n`), strings.ReplaceAll(key, "\n", "\" +\n  \"")} {
		hits, r := find(text)
		if len(hits) != 1 || hits[0] != (Hit{"file", 1, "private key"}) {
			t.Errorf("got %v", hits)
		}
		for _, line := range strings.Split(key, "\n")[1:4] {
			if got := r.Redact("near " + line); got != "near "+Blank {
				t.Errorf("a line on its own became %q", got)
			}
			if strings.Contains((*Redactor)(nil).Redact(text), line) {
				t.Errorf("%q is shown", line)
			}
		}
	}
}

func TestKnownValueIsHiddenWhereverItRecurs(t *testing.T) {
	value := "Overture" + generated(7, base62, 24)
	r := For(`secret = "` + value + `"`)
	for text, want := range map[string]string{
		"at /" + value + "/x":            "at /[redacted]/x",
		"cut " + value[:10] + "…":        "cut [redacted]…",
		value[22:] + " was cut":          "[redacted] was cut",
		"a " + value[6:26] + " bit":      "a [redacted] bit",
		strings.ToLower(value) + ".test": "[redacted].test",
		"overture":                       "overture",
		"an Overture is a word":          "an Overture is a word",
	} {
		if got := r.Redact(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := For("https://" + value + "@a.test").Redact("https://" + value[:20] + "…"); got != "https://[redacted]…" {
		t.Errorf("a token that was cut from its host became %q", got)
	}
	if got := (*Redactor)(nil).Redact("use ghp_" + generated(8, base62, 14) + "…"); got != "use [redacted]…" {
		t.Errorf("a cut token became %q", got)
	}
}

func FuzzRedact(f *testing.F) {
	f.Add(`password: "a1B2c3D4e5" https://a:b@c --token x`)
	f.Add(`curl -su a:'b c' -U "d:e" | mysql -pf --password=g`)
	f.Add(`auth=("a", "b") Cookie: c=d; e="f" curl -b g=h x://i?key=j&k token || "l"`)
	f.Add("-----BEGIN " + "PRIVATE KEY-----\\n" + generated(9, base62, 64))
	f.Fuzz(func(t *testing.T, text string) {
		body := generated(10, base62, 36)
		text += "\nghp_" + body
		WithoutQueries(For(text).Redact(text[:len(text)-len(body)-5]))
		got := For(text).Redact(text)
		if strings.Contains(got, body) || strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("got %q", got)
		}
	})
}

func BenchmarkScan(b *testing.B) {
	text := strings.Repeat(`"resolved": "https://registry.example.test/left-pad/-/left-pad-1.3.0.tgz",
// The author passes a token to the server, which keeps it in a cookie.
const token = await session.credentials(request.headers, { retries: 3 });
for (const item of items) { total += item.price * item.count; render(item, options); }
`, 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		scan(text)
	}
}
