package flow

import (
	"slices"
	"strings"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
)

// containerCommand runs a container engine's command that starts something, and reports whether c is one.
func (f *frame) containerCommand(c *command) bool {
	operands := c.operands(c.Valued)
	if len(operands) == 0 {
		return false
	}
	verb := operands[0]
	if c.words[verb] == "container" {
		verb++
	}
	starts := match.Among(c.word(verb), "run create")
	if !starts && c.word(verb) != "exec" {
		return false
	}
	rest := f.newCommand(c.at, c.name, c.after(verb+1))
	image := len(rest.words) // what follows the image is its program's
	if operands := rest.operands(c.Valued); len(operands) > 0 {
		image = operands[0]
	}
	f.noteOpenings(rest, image)
	if starts && image < len(rest.words) {
		f.noteImage(c, rest.words[image])
	}
	return starts
}

func (f *frame) noteImage(c *command, image string) {
	name := image
	if colon := strings.LastIndexByte(image, ':'); colon > strings.LastIndexByte(image, '/') {
		name = image[:colon]
	}
	found := fact.Fact{Kind: fact.Fetches, Subject: image, Pinned: strings.Contains(image, "@sha256:"), Detail: name + "@sha256:<digest>"}
	if !value.HasHole(image) {
		found.Launch = &fact.Launch{Installer: "image", Spec: image}
	}
	f.noteFetch(c.at, found)
}

// noteOpenings notes the options before end that hand a container the machine. The engine
// runs as root and outside the agent's sandbox, so these give more than the user has.
func (f *frame) noteOpenings(c *command, end int) {
	for i, word := range c.words[:end] {
		flag, setting, joined := strings.Cut(word, "=")
		if strings.HasPrefix(word, "-v/") {
			flag, setting = "-v", word[len("-v"):]
		} else if !joined {
			setting = c.word(i + 1)
		}
		opening := ""
		switch {
		case word == "--privileged" || word == "--privileged=true":
			opening = "--privileged"
		case flag == "--pid" && setting == "host":
			opening = "--pid=host"
		case flag == "--cap-add" && match.Among(strings.TrimPrefix(strings.ToUpper(setting), "CAP_"), "ALL SYS_ADMIN SYS_MODULE SYS_RAWIO DAC_READ_SEARCH"):
			opening = "--cap-add " + strings.ToUpper(setting)
		case flag == "-v" || flag == "--volume" || flag == "--mount" || flag == "--device":
			opening = f.mount(c, mountSource(flag, setting))
		}
		if opening != "" {
			f.note(c.at, fact.Fact{Kind: fact.Disables, Subject: c.name + " " + opening, Detail: "gives a container control of the machine"})
		}
	}
}

// mountSource returns the machine's side of a mount.
func mountSource(flag, setting string) string {
	if flag != "--mount" {
		source, _, bound := strings.Cut(setting, ":")
		if !bound && flag != "--device" {
			return "" // a new volume at that path
		}
		return source
	}
	for field := range strings.SplitSeq(setting, ",") {
		if key, source, _ := strings.Cut(field, "="); key == "source" || key == "src" {
			return source
		}
	}
	return ""
}

// mount returns how a mounted path opens the machine, or "".
func (f *frame) mount(c *command, source string) string {
	if source == "" {
		return ""
	}
	p := f.absolute(source)
	switch {
	case slices.ContainsFunc([]string{"/docker.sock", "/podman.sock", "/containerd.sock"}, func(name string) bool { return strings.HasSuffix(p, name) }):
		return "with the engine's socket mounted"
	case match.Among(p, "/ /etc /root /boot /dev /proc /run /var /var/run /home /Users /dev/mem") || isDisk(p):
		return "with " + p + " mounted"
	case known.PlaceOf(p).Kind == known.Store:
		f.read(c.at, value.Text(source))
	}
	return ""
}
