package lint

// Counters count decisions by action, and findings by rule and action.
type Counters struct {
	Schema    int                       `json:"schema"`
	Decisions map[Action]int            `json:"decisions"`
	Rules     map[string]map[Action]int `json:"rules"`
}

func newCounters() Counters {
	return Counters{Schema: Schema, Decisions: map[Action]int{}, Rules: map[string]map[Action]int{}}
}

func count(r *Result) Counters {
	c := newCounters()
	c.Decisions[r.Action] = 1
	for _, f := range r.Findings {
		c.addRule(f.Rule, f.Action, 1)
	}
	return c
}

func (c Counters) addRule(rule string, action Action, n int) {
	if c.Rules[rule] == nil {
		c.Rules[rule] = map[Action]int{}
	}
	c.Rules[rule][action] += n
}

func (c Counters) add(more Counters) {
	for action, n := range more.Decisions {
		c.Decisions[action] += n
	}
	for rule, byAction := range more.Rules {
		for action, n := range byAction {
			c.addRule(rule, action, n)
		}
	}
}

// Counters returns the counts since the linter was made.
func (l *Linter) Counters() Counters {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := newCounters()
	c.add(l.counters)
	return c
}

func (l *Linter) tally(counts Counters) error {
	if !l.Config.Metrics {
		return nil
	}
	if l.counters.add(counts); l.Config.MetricsFile == "" {
		return nil
	}
	return update(l.Config.MetricsFile, func(stored Counters) Counters {
		counts.add(stored)
		return counts
	})
}
