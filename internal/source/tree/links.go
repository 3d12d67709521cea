package tree

import (
	"errors"
	"path"
	"strings"
)

// MaxHops is how many links one path may pass through, as on Linux.
const MaxHops = 40

// Why a path cannot be resolved.
var (
	ErrOutside = errors.New("a link that leads outside the candidate")
	ErrLoop    = errors.New("a link in a loop, or too long to follow")
)

// Resolve walks a path part by part as the kernel does: after a link, ".." leaves the folder that it
// led to, which cleaning the path would get wrong. It asks link about each path on the way,
// and spends one of steps on each part.
func Resolve(name string, steps *int, link func(path string) (target string, isLink bool)) (to string, err error) {
	for rest, hops := name, 0; rest != ""; {
		if *steps--; *steps < 0 || hops > MaxHops || len(to)+len(rest) > MaxPath {
			return "", ErrLoop
		}
		var part string
		switch part, rest, _ = strings.Cut(rest, "/"); {
		case part == "" || part == ".":
			continue
		case part == ".." && to == "":
			return "", ErrOutside
		case part == "..":
			to = Parent(to)
			continue
		}
		next := path.Join(to, part)
		switch target, isLink := link(next); {
		case !isLink:
			to = next
		case target == "" || strings.ContainsAny(target[:1], "/~") || strings.ContainsAny(target, `\:`):
			return "", ErrOutside
		default:
			rest, hops = target+"/"+rest, hops+1
		}
	}
	return to, nil
}
