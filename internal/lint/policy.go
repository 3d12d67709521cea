package lint

import (
	"maps"
	"slices"
	"strings"

	"trustwarden/internal/lint/detect"
	"trustwarden/redflags"
)

// A policy is the configuration as it holds for one call.
type policy struct {
	skip       string
	actions    map[redflags.Risk]Action
	permissive bool
}

func policyFor(cfg *Config, call Call) policy {
	p := policy{actions: maps.Clone(cfg.Actions), permissive: cfg.Mode == Permissive}
	switch {
	case cfg.Mode == Disabled:
		p.skip = "the mode is disabled"
	case len(cfg.Conditions) > 0 && !slices.ContainsFunc(cfg.Conditions, call.mayBeIn):
		p.skip = "no condition takes in this tool"
	}
	for _, context := range cfg.Contexts {
		if p.skip != "" || !call.isIn(context.Scope) {
			continue
		}
		if maps.Copy(p.actions, context.Actions); context.AllowAll {
			p.skip = "a context allows all that this tool returns"
		}
	}
	return p
}

// mayBeIn is for conditions, which ask for a reading: what is not known of a call does not excuse it.
func (c Call) mayBeIn(s Scope) bool {
	return (c.Tool == "" || matchesAny(s.Tools, c.Tool) || matchesAny(s.Tools, c.ownName())) &&
		(c.Server == "" || matchesAny(s.Servers, c.Server))
}

// isIn is for contexts, which grant trust. Any server can give its tool a
// trusted name, so that name alone counts only where the server is named too.
func (c Call) isIn(s Scope) bool {
	return matchesAny(s.Servers, c.Server) && (matchesAny(s.Tools, c.Tool) || s.Servers != nil && matchesAny(s.Tools, c.ownName()))
}

// ownName is the tool's name without the prefix that Claude Code gives it.
func (c Call) ownName() string { return strings.TrimPrefix(c.Tool, "mcp__"+c.Server+"__") }

// action never lets code that was not read pass on the strength of a severity.
func (p policy) action(rule *detect.Rule) Action {
	if rule.ID == detect.Unread {
		return p.soften(Block)
	}
	return p.soften(p.actions[rule.Risk])
}

func (p policy) soften(action Action) Action {
	if p.permissive && action == Block {
		return Warn
	}
	return action
}
