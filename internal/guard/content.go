package guard

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"trustwarden/internal/home"
	"trustwarden/internal/host"
	"trustwarden/internal/source/tree"
)

// A content is what a file or folder would hold. The zero value is unknown.
type content struct {
	from      string // a path of this machine, an address, or npm:NAME
	ref, path string
	form      form
	edit      edit // applies to the file at from

	pin   string // the commit or digest that the script insists on
	chain int    // of the steps that made it
}

type form uint8

const (
	onDisk   form = iota
	download      // a file
	unpacked      // the files of an archive
	stripped      // the same, without the folder round them
	clone
	bareClone // with no files yet
)

func (c content) below(rest string) content {
	switch {
	case rest == "":
	case c.from == "" || c.edit != nil || c.form == download:
		return content{}
	case c.form == onDisk:
		c.from += "/" + rest
	default:
		if glob := strings.IndexAny(rest, "*?[{"); glob >= 0 { // the folder has all that it could match
			rest = path.Dir(rest[:glob] + "x")
		}
		c.path = strings.TrimPrefix(path.Join("/", c.path, rest), "/")
	}
	return c
}

// usedBy drops the pin unless s runs only after all that made c succeeded.
func (c content) usedBy(s *host.Step) content {
	if s.Chain != c.chain {
		c.pin = ""
	}
	c.chain = chainOf(s)
	return c
}

// chainOf returns the chain that stops if s fails, or 0.
func chainOf(s *host.Step) int {
	if s.Piped {
		return 0
	}
	return s.Chain
}

// text returns what a file of this machine would hold. One that is not there is empty.
func (c content) text() (string, bool) {
	if c.from == "" || c.form != onDisk {
		return "", false
	}
	text, err := home.ReadRegular(c.from, tree.MaxParsed)
	if missing := errors.Is(err, fs.ErrNotExist); c.edit != nil && (err == nil || missing) {
		return c.edit(text)
	}
	return text, err == nil
}

func (c content) isLocal() bool { return c.from != "" && c.form == onDisk }
