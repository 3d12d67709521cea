package guard

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/host"
)

func (p *plan) copy(s *host.Step, args []string) {
	a := host.Split(args, "-d -T -s|--symbolic", "-t|--target-directory -m")
	if match.Among(s.Program(), "rsync scp") {
		a = host.Split(args, "", "-e --exclude --include")
	} else if a.Has("-d") && s.Program() == "install" {
		return
	}
	sources, to := a.Operands, a.Value("-t")
	isFolder := to != "" || len(sources) > 2
	if to == "" && len(sources) > 1 {
		sources, to = sources[:len(sources)-1], sources[len(sources)-1]
	}
	isFolder = isFolder || strings.HasSuffix(to, "/") || path.Base(to) == "." || to == ".."
	dest := p.abs(s, to)
	for _, word := range sources {
		from, whole := p.abs(s, word), strings.HasSuffix(word, "/.") || word == "." || a.Has("-T") || s.Program() == "rsync" && strings.HasSuffix(word, "/")
		if s.Program() == "ln" && a.Has("-s") && strings.IndexAny(word, "/$") != 0 { // it is followed from where the link is
			if from = path.Join(dest, "..", word); p.goesInside(dest, from, isFolder) {
				from = path.Join(dest, word)
			}
		}
		for _, from := range p.matches(from, dest) {
			at := dest
			if !whole && p.goesInside(dest, from, isFolder) {
				at += "/" + path.Base(from)
			}
			c, inside := p.holds(from)
			if isRemote(word) {
				c = content{}
			}
			p.put(at, c.usedBy(s))
			for _, change := range inside {
				p.put(at+change.at[len(from):], change.usedBy(s))
			}
		}
	}
}

// goesInside looks at the disk only where a host's place is at stake.
func (p *plan) goesInside(dest, from string, isFolder bool) bool {
	place, guarded := p.placeOf(dest)
	if _, inside := p.placeOf(dest + "/" + path.Base(from)); isFolder || !guarded && !inside {
		return isFolder
	}
	info, err := os.Stat(dest)
	return err == nil && info.IsDir() || guarded && place.Holds != host.OfServers && filepath.ToSlash(place.Path) == dest && path.Base(from) != path.Base(dest)
}

// matches expands a pattern of files on the disk, if they go to a host's place.
func (p *plan) matches(from, dest string) []string {
	if _, guarded := p.placeOf(dest); guarded && strings.ContainsAny(from, "*?[") {
		if c, inside := p.holds(from); c.from == from && len(inside) == 0 && len(p.puts) == len(p.writes) {
			if found, _ := filepath.Glob(from); len(found) > 0 {
				return strings.Split(filepath.ToSlash(strings.Join(found, "\x00")), "\x00")
			}
		}
	}
	return []string{from}
}
