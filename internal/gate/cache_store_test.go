package gate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"trustwarden/internal/gate"
)

var stored = time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)

func TestVersionOneLastsThirtyDays(t *testing.T) {
	const day = 24 * time.Hour
	for age, want := range map[time.Duration]bool{0: true, 30*day - time.Second: true, 30 * day: false, -2 * day: false} {
		var got map[string]string
		if hit := (gate.Cache{Dir: "testdata", Now: stored.Add(age)}).Get("v1", &got); hit != want || hit && got["verdict"] != "FAIL" {
			t.Errorf("after %s: %v, %v", age, hit, got)
		}
	}
}

func FuzzDamageIsAMiss(f *testing.F) {
	saved, _ := os.ReadFile("testdata/v1.verdict.json")
	text := string(saved)
	for _, damaged := range []string{"", "null", text[:len(text)/2], strings.Replace(text, "FAIL", "PASS", 1), strings.Replace(text, "03-01", "03-02", 1)} {
		f.Add(damaged)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c := gate.Cache{Dir: t.TempDir(), Now: stored.Add(gate.CacheLife)}
		if err := os.WriteFile(filepath.Join(c.Dir, "v1.verdict.json"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var got map[string]string
		fresh := gate.Cache{Dir: c.Dir, Now: stored}
		if c.Get("v1", &got) || fresh.Get("v1", &got) && got["verdict"] != "FAIL" {
			t.Errorf("%q gives %v", text, got)
		}
	})
}

func TestAVerdictAnswersOnlyForItsKeyAndSweepSparesOtherFiles(t *testing.T) {
	c := gate.Cache{Dir: t.TempDir(), Now: time.Now()}
	a, b := gate.CacheKey("ab", "c"), gate.CacheKey("a", "bc")
	if err := c.Put(a, "pass"); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(filepath.Join(c.Dir, a+".verdict.json"))
	for _, name := range []string{b + ".verdict.json", "notes.json"} {
		if err := os.WriteFile(filepath.Join(c.Dir, name), text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var got string
	if c.Sweep(); !c.Get(a, &got) || c.Get(b, &got) {
		t.Error("a verdict was lost, or answers for another key")
	}
	c.Now = c.Now.Add(gate.CacheLife + time.Hour)
	c.Sweep()
	if left, _ := os.ReadDir(c.Dir); len(left) != 1 || left[0].Name() != "notes.json" {
		t.Errorf("left %v", left)
	}
}
