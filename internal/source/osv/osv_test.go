package osv

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"trustwarden/internal/testutil"
)

func TestAnActionsVersionsAreOrderedHere(t *testing.T) {
	type object = testutil.Object
	action := Package{Actions, "acme/setup"}
	affected := func(events ...object) []object {
		return []object{{"package": action, "ranges": []object{{"events": events}}}}
	}
	testutil.NewRegistries(t).Advise(action.Name,
		object{"id": "A", "affected": affected(object{"introduced": "0"}, object{"fixed": "2"})},
		object{"id": "B", "affected": affected(object{"introduced": "1.9"}, object{"last_affected": "2.0.0"}), "database_specific": object{"cwe_ids": []string{"CWE-506"}}})
	for version, want := range map[string]string{"1.0.0": "[{A  false}]", "1.10.0": "[{A  false} {B  true}]", "2.0.0": "[{B  true}]", "2.0.1": "[]"} {
		if got, err := LookUp(t.Context(), action, version, true); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, %v, want %s", version, got, err, want)
		}
	}
	if _, err := LookUp(t.Context(), action, "", true); err == nil {
		t.Error("a commit with no version was cleared")
	}
}

func TestOnlyAPublicNameGoesToTheUsualServer(t *testing.T) {
	server := testutil.OtherRegistries(t)
	defer func(was string) { usual = was }(usual)
	usual = server.URL
	t.Setenv(Variable, "")
	if _, err := LookUp(t.Context(), Package{NPM, "ours"}, "1.0.0", false); err == nil || len(server.Asked()) > 0 {
		t.Errorf("got %v, and asked %q", err, server.Asked())
	}
	if _, err := LookUp(t.Context(), Package{NPM, "theirs"}, "1.0.0", true); err != nil || len(server.Asked()) != 1 {
		t.Errorf("got %v, and asked %q", err, server.Asked())
	}
}

func TestAServerThatStalledIsNotWaitedForAgain(t *testing.T) {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		w.WriteHeader(http.StatusGatewayTimeout)
	}))
	defer server.Close()
	defer stalls.Clear()
	defer func(was time.Duration) { longWait = was }(longWait)
	longWait = 0
	t.Setenv(Variable, server.URL)
	for _, name := range []string{"one", "two"} {
		if _, err := LookUp(t.Context(), Package{NPM, name}, "1.0.0", true); err == nil || asked.Load() != 1 {
			t.Errorf("%s: got %v after %d questions", name, err, asked.Load())
		}
	}
}
