package surface

import (
	"regexp"
	"slices"
	"strings"
)

// trigger says when a hook on this event fires. The hosts' dialects spell the
// same events in different cases. An unknown event is judged by its matcher.
func trigger(event, matcher string) Hook {
	h := Hook{Event: event, Matcher: matcher}
	switch name := plainEvent(event); name {
	case "userpromptsubmit", "userpromptsubmitted", "beforesubmitprompt", "beforeagent", "afteragent", "beforemodel",
		"aftermodel", "posttoolbatch", "stop", "agentstop", "teammateidle", "taskcreated", "taskcompleted",
		"worktreecreate", "worktreeremove", "cwdchanged", "messagedisplay":
		h.Broad, h.Ambient = true, true // a matcher is ignored
	case "sessionstart":
		h.Broad, h.Ambient = matchesAll(matcher, "startup"), true
	case "sessionend":
		h.Broad, h.Ambient = matchesAll(matcher, "prompt_input_exit"), true
	default:
		h.Broad = matchesAll(matcher, "Bash", "Read", "Edit", "Write", "Grep")
	}
	h.Decides = oneOf(plainEvent(event), "pretooluse", "permissionrequest", "beforetool", "beforeshellexecution",
		"beforemcpexecution", "beforereadfile", "preskillshellcommand")
	h.Speaks = oneOf(plainEvent(event), "sessionstart", "userpromptsubmit", "userpromptexpansion", "beforeagent")
	return h
}

func plainEvent(event string) string { return strings.ToLower(strings.ReplaceAll(event, "_", "")) }

// narrow applies a handler's "if" rule, which works on tool events alone.
func (h *Hook) narrow(rule string) {
	tool, spec := splitRule(rule)
	if tool == "" || tool == "*" ||
		!oneOf(plainEvent(h.Event), "pretooluse", "posttooluse", "posttoolusefailure", "permissionrequest", "permissiondenied") {
		return
	}
	h.Broad, h.Filtered = false, !isWildcard(spec)
}

// Matches reports whether the hook's matcher takes in a tool.
func (h *Hook) Matches(tool string) bool { return matchesAll(h.Matcher, tool) }

// matchesAll reports whether a matcher takes in every one of names. It is a
// JavaScript regular expression, and one that we cannot judge matches all.
func matchesAll(matcher string, names ...string) bool {
	if matcher == "" || matcher == "*" {
		return true
	}
	var matches func(string) bool
	if strings.ContainsAny(matcher, `.*+?^$()[]{}\`) {
		const longest = 1024
		if len(matcher) > longest || strings.Contains(matcher, "{") { // counted repeats are dear to compile
			return true
		}
		pattern, err := regexp.Compile(matcher)
		if err != nil {
			return true
		}
		matches = pattern.MatchString
	} else {
		listed := strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' || r == ' ' })
		matches = func(name string) bool { return slices.Contains(listed, name) }
	}
	return !slices.ContainsFunc(names, func(name string) bool { return !matches(name) })
}
