package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"trustwarden/internal/problem"
	"trustwarden/internal/report"
	"trustwarden/redflags"
	"trustwarden/vet"
)

func (s *session) rulesCommand() *cli.Command {
	return &cli.Command{
		Name:        "rules",
		Usage:       "list the rules, or explain one",
		ArgsUsage:   "[ID]",
		Description: "ID is a rule's id, or that of a finding from a report.",
		UsageText:   "trustwarden rules\ntrustwarden rules hook-network",
		Flags:       documentFormats.flags(),
		Action:      s.rules,
	}
}

type rulesDocument struct {
	Schema int             `json:"schema"`
	Mode   string          `json:"mode"`
	Rules  []redflags.Rule `json:"rules"`
}

func (s *session) rules(c *cli.Context) error {
	id, err := operand(c)
	if err != nil {
		return err
	}
	format, err := documentFormats.chosen(c)
	if err != nil {
		return err
	}
	rules := redflags.Rules()
	if id != "" {
		rule, err := findRule(id)
		if err != nil {
			return err
		}
		rules = []redflags.Rule{rule}
	}
	switch {
	case format == formatJSON:
		return report.JSON(s.stdout, rulesDocument{Schema: vet.Schema, Mode: "rules", Rules: rules})
	case format == formatMarkdown && id == "":
		return report.RuleManual(s.stdout, rules)
	case format == formatMarkdown:
		return report.RuleMarkdown(s.stdout, rules[0])
	case id == "":
		return report.RuleList(s.stdout, rules, s.reportOptions(c))
	}
	return report.Rule(s.stdout, rules[0], s.reportOptions(c))
}

// findRule also takes a finding's id, which is its rule's and a digest.
func findRule(id string) (redflags.Rule, error) {
	if dash := strings.LastIndexByte(id, '-'); dash > 0 && len(id) == len(redflags.FindingID(id[:dash], "", "")) {
		if rule, ok := redflags.Lookup(id[:dash]); ok {
			return rule, nil
		}
	}
	if rule, ok := redflags.Lookup(id); ok {
		return rule, nil
	}
	return redflags.Rule{}, problem.New(problem.Misuse, "no rule named %q", id).
		WithHint("%s", suggest(id, ruleIDs(), "run "+program+" rules to list them"))
}

func ruleIDs() []string {
	var ids []string
	for _, rule := range redflags.Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}
