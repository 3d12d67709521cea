package lint

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"trustwarden/internal/home"
	"trustwarden/internal/problem"
)

// update changes a file that several processes share. One that is not ours, or is of another version, is left as it is.
func update[T any](path string, change func(T) T) error {
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // if it fails, locking says why
	lock := flock.New(path + ".lock")
	err := lock.Lock()
	defer lock.Close()
	var stored T
	if err == nil {
		err = load(path, &stored)
	}
	if err == nil {
		doc, _ := json.Marshal(change(stored)) // strings and finite numbers cannot fail
		err = home.Write(path, append(doc, '\n'))
	}
	if err != nil {
		return problem.New(problem.Unfinished, "cannot update %s: %w", path, err).WithHint("check that it can be written, or move it aside to start afresh")
	}
	return nil
}

func load(path string, into any) error {
	doc, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(doc) == 0 {
		return nil
	}
	var head struct{ Schema int }
	if err == nil && (json.Unmarshal(doc, &head) != nil || head.Schema != Schema) {
		err = fmt.Errorf("it is not JSON of schema %d", Schema)
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(doc, into)
}
