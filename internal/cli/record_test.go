package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"trustwarden/internal/record"
	"trustwarden/internal/testutil"
)

// Half of the writers are killed, each at another moment. What the others said they recorded must be there.
func TestWritersThatRaceOrAreKilledLoseNothing(t *testing.T) {
	const writers = 16
	repo, dir, env := testutil.NewRepo(t), t.TempDir(), []string{"HOME=" + t.TempDir()}
	for i := range writers {
		repo.Write(map[string]string{fmt.Sprintf("s%d/SKILL.md", i): fmt.Sprintf("---\nname: s%d\ndescription: Tidy.\n---\nTidy.\n", i)})
	}
	repo.Commit(nil)
	rec := func(i int) {
		cmd := exec.Command("trustwarden", "vet", repo.Dir, "--path", fmt.Sprint("s", i), "--scanners=none", "--offline", "--fail-on=hold", "--record")
		cmd.Dir, cmd.Env = dir, env
		if err := cmd.Start(); err != nil {
			t.Error(err)
			return
		}
		if i%2 == 1 {
			time.Sleep(time.Duration(i) * 4 * time.Millisecond)
			_ = cmd.Process.Kill()
		}
		if err := cmd.Wait(); err != nil && i%2 == 0 {
			t.Errorf("writer %d: %v", i, err)
		}
	}
	var all sync.WaitGroup
	for i := range writers {
		all.Go(func() { rec(i) })
	}
	all.Wait()
	f, err := record.Load(filepath.Join(dir, record.Name))
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < writers; i += 2 {
		if e, _ := f.Named(fmt.Sprint("s", i), ""); e == nil {
			t.Errorf("s%d was lost", i)
		}
	}
	leftover := "." + record.Name + ".123456789"
	testutil.WriteFiles(t, dir, map[string]string{leftover: "half"})
	rec(0)
	if _, err := os.Stat(filepath.Join(dir, leftover)); err == nil {
		t.Error("a killed writer's file was left")
	}
}
