package gate

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"trustwarden/internal/home"
	"trustwarden/internal/source/tree"
)

const (
	version = 1
	suffix  = ".verdict.json"
	// CacheLife is how long a verdict is reused. Using it does not make it younger.
	CacheLife = 30 * 24 * time.Hour
)

// A Cache is a folder of verdicts. With no Dir, it keeps nothing.
type Cache struct {
	Dir string
	Now time.Time
}

type item struct {
	Version int             `json:"version"`
	Stored  time.Time       `json:"stored"`
	Sum     string          `json:"sum"` // of the key, the time and the value
	Value   json.RawMessage `json:"value"`
}

// CacheKey makes one key of everything that a verdict depends on.
func CacheKey(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		h.Write([]byte(strconv.Itoa(len(part)) + ":" + part))
	}
	return hex.EncodeToString(h.Sum(nil))
}

func (it item) sum(key string) string {
	return CacheKey(key, it.Stored.Format(time.RFC3339), string(it.Value))
}

// Get fills in value, and reports whether it could. An item that is old, damaged
// or of another version is a miss.
func (c Cache) Get(key string, value any) bool {
	if c.Dir == "" {
		return false
	}
	text, err := home.ReadRegular(filepath.Join(c.Dir, key+suffix), tree.MaxRead)
	var it item
	if err != nil || json.Unmarshal([]byte(text), &it) != nil || it.Version != version || it.Sum != it.sum(key) {
		return false
	}
	const skew = 24 * time.Hour // between the clocks of two runners
	age := c.Now.Sub(it.Stored)
	return -skew < age && age < CacheLife && json.Unmarshal(it.Value, value) == nil
}

// Put stores value.
func (c Cache) Put(key string, value any) error {
	if c.Dir == "" {
		return nil
	}
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	it := item{Version: version, Stored: c.Now.UTC().Truncate(time.Second), Value: text}
	it.Sum = it.sum(key)
	if text, err = json.Marshal(it); err != nil {
		return err
	}
	return home.Write(filepath.Join(c.Dir, key+suffix), text)
}

// Sweep removes the verdicts that are too old to be used, and nothing else.
func (c Cache) Sweep() {
	files, _ := os.ReadDir(c.Dir) // a folder that is not there has nothing to sweep
	for _, file := range files {
		if info, err := file.Info(); err == nil && strings.HasSuffix(file.Name(), suffix) && c.Now.Sub(info.ModTime()) > CacheLife {
			os.Remove(filepath.Join(c.Dir, file.Name()))
		}
	}
}
