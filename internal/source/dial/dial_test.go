package dial

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func serve(t *testing.T, h http.HandlerFunc) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

func TestIsPublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "11.0.0.1 172.32.0.1 100.128.0.1 2600::1 ::ffff:11.0.0.1 64:ff9b::b00:1",
		false: `127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 224.0.0.1 255.255.255.255
			:: ::1 ::7f00:1 fe80::1%eth0 fd00::1 fec0::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if isPublic(netip.MustParseAddr(address)) != want {
				t.Errorf("%s: want %v", address, want)
			}
		}
	}
}

func TestPublicOnlyNeverReachesLoopback(t *testing.T) {
	var requests atomic.Int32
	address := serve(t, func(http.ResponseWriter, *http.Request) { requests.Add(1) })
	for _, address := range []string{address, strings.Replace(address, "127.0.0.1", "localhost", 1)} {
		if err := Get(t.Context(), address, "*/*", Terms{PublicOnly: true}, io.Discard); !errors.Is(err, ErrPrivate) {
			t.Errorf("%s: got %v", address, err)
		}
	}
	if err := Get(t.Context(), address, "*/*", Terms{}, io.Discard); err != nil || requests.Load() != 1 {
		t.Errorf("got %v after %d requests, want only the unguarded one", err, requests.Load())
	}
}

func TestServersThatNeverFinish(t *testing.T) {
	sending := func(piece string, pause time.Duration) http.HandlerFunc {
		return func(w http.ResponseWriter, req *http.Request) {
			for req.Context().Err() == nil {
				fmt.Fprint(w, piece)
				w.(http.Flusher).Flush()
				time.Sleep(pause)
			}
		}
	}
	brief, flood := Terms{Patience: 100 * time.Millisecond}, sending(strings.Repeat("x", 1<<16), 0)
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		terms   Terms
		want    string
	}{
		"silent":  {func(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() }, brief, "stalled"},
		"trickle": {sending("x", 10*time.Millisecond), brief, "stalled"},
		"flood":   {flood, Terms{Limit: 1 << 20}, "--max-download"},
		"listing": {flood, Terms{Listing: true}, "a listing of over"},
		"circle":  {func(w http.ResponseWriter, req *http.Request) { http.Redirect(w, req, "/", http.StatusFound) }, Terms{}, "10 redirects"},
	} {
		err := Get(t.Context(), serve(t, c.handler)+"/?key=private", "*/*", c.terms, io.Discard)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "private") {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestLoginStaysWithItsOrigin(t *testing.T) {
	echo := func(w http.ResponseWriter, req *http.Request) {
		fmt.Fprint(w, req.Header.Get("Authorization"), req.Referer())
	}
	other := serve(t, echo)
	own := serve(t, func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Path == "/away" {
			http.Redirect(w, req, other, http.StatusFound)
			return
		}
		echo(w, req)
	})
	origin, _ := url.Parse(own)
	for address, want := range map[string]string{own: "login", own + "/away": "", other: ""} {
		var got strings.Builder
		if err := Get(t.Context(), address, "*/*", Terms{Login: Login{origin, "login"}}, &got); err != nil || got.String() != want {
			t.Errorf("%s saw %q, %v, want %q", address, &got, err, want)
		}
	}
}

func TestNoClientIsLedFromHTTPSToPlainHTTP(t *testing.T) {
	plain := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	secure := httptest.NewTLSServer(http.RedirectHandler(plain, http.StatusFound))
	defer secure.Close()
	ofALibrary := http.Client{Transport: roundTripper{next: secure.Client().Transport}}
	resp, err := ofALibrary.Get(secure.URL)
	if err == nil {
		resp.Body.Close()
	}
	if !errors.Is(err, ErrDowngrade) {
		t.Errorf("got %v", err)
	}
}

func TestABrokenAnswerIsNotQuoted(t *testing.T) {
	const redirect = "HTTP/1.1 307 Elsewhere\r\nLocation: "
	for answer, want := range map[string]string{
		redirect + "/blob%zz?sig=private":           "Location header",
		redirect + `/blob%zz?f="a b"&sig=private`:   "Location header",
		redirect + "//me:private@127.0.0.1/blob%zz": "Location header",
		"Bearer private":                            "malformed HTTP",
	} {
		address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			fmt.Fprint(conn, answer, "\r\nContent-Length: 0\r\n\r\n")
			conn.Close()
		})
		if err := Get(t.Context(), address, "*/*", Terms{}, io.Discard); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "private") {
			t.Errorf("%q: got %v", answer, err)
		}
	}
}

func TestAnAddressInALibrarysErrorLosesItsQuery(t *testing.T) {
	_, line := Open(t.Context(), "code.test", Terms{})
	defer line.Close()
	if err := line.Explain(errors.New("redirect to /info/refs?sig=private refused")); !strings.HasSuffix(err.Error(), "redirect to /info/refs refused") {
		t.Errorf("got %v", err)
	}
}

func TestAStatusSaysWhoseMoveItIs(t *testing.T) {
	for status, want := range map[int]string{http.StatusForbidden: "wants a login", http.StatusTooManyRequests: "is busy"} {
		address := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
		origin, _ := url.Parse(address)
		if err := Get(t.Context(), address, "*/*", Terms{}, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%d: got %v", status, err)
		}
		err := Get(t.Context(), address, "*/*", Terms{Login: Login{origin, "login"}}, io.Discard)
		if strings.Contains(err.Error(), "refused the login") != (status == http.StatusForbidden) {
			t.Errorf("%d with a login: got %v", status, err)
		}
	}
}

func TestShown(t *testing.T) {
	for address, want := range map[string]string{
		"https://word@code.test/a?b=c#d": "https://code.test/a",
		"ssh://git:word@code.test/a":     "ssh://git@code.test/a",
		"git@code.test:a":                "git@code.test:a",
		"https://me:wo%rd@code.test":     "https://...",
	} {
		if got := Shown(address); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestAPrivateNumberIsKnownInAnySpelling(t *testing.T) {
	for host, want := range map[string]bool{
		"10.0.0.1": true, "::1": true, "fe80::1%lo": true, "127.1": true, "0x7f000001": true, "2130706433": true, "127.0.0.1.": true,
		"8.8.8.8": false, "blobs.test": false, "3.blobs.test": false, "store1": false, "3par": false,
	} {
		if IsPrivateNumber(host) != want {
			t.Errorf("%s: want %v", host, want)
		}
	}
}
