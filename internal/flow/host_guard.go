package flow

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
)

// A hostTest asks whether an address is at some host. It is never decided, since
// we may be wrong about the address: both arms are walked, and the credentials
// that are used in the one where it holds are tagged with it.
type hostTest struct {
	address  []string
	hosts    []string
	anchored bool         // no address at another host can pass
	names    []string     // if it is a test of a file's name instead, the patterns of those that pass
	variable string       // or if it is one of a variable's name, that or its prefix
	of       *value.Value // the name whose prefix is tested
}

// tested marks the outcome of a hostTest, whose text is the test's tag, after a "!" if it is negated.
const tested = "\x02"

// testHost returns the outcome of comparing an address with patterns, or nil unless each of them names a host.
// whole says that a pattern must match all of the address or of its host, and start that it must match its start.
func (f *frame) testHost(address *value.Value, patterns []*value.Value, whole, start bool) *value.Value {
	if len(patterns) == 0 || len(address.Objs) > 0 {
		return nil
	}
	if outcome := cmp.Or(f.testName(address, patterns), f.testVariable(address, patterns)); outcome != nil {
		return outcome
	}
	test := hostTest{anchored: true}
	for _, pattern := range patterns {
		text, ok := pattern.Constant()
		if !ok || !strings.Contains(text, ".") {
			return nil
		}
		prefix, _, glob := strings.Cut(text, "*")
		name := strings.Trim(text, "*.")
		if !looksLikeHost(name) || known.HostOf(name) == "" {
			return nil
		}
		test.hosts = append(test.hosts, known.HostOf(name))
		test.anchored = test.anchored && (whole && !glob || (whole || start) && isAddress(prefix) && strings.Count(prefix, "/") > 2)
	}
	test.address = f.Texts(address)
	return f.outcome(test)
}

func (f *frame) outcome(test hostTest) *value.Value {
	f.tests = append(f.tests, test)
	return &value.Value{Texts: []string{strconv.Itoa(len(f.tests))}, Refs: []string{tested}}
}

// outcomeOf returns the tag of the test that a condition is the outcome of, or "", and whether it is negated.
func outcomeOf(condition *value.Value) (tag string, negated bool) {
	if len(condition.Texts) == 0 || len(condition.Refs) != 1 || condition.Refs[0] != tested {
		return "", false
	}
	if len(condition.Texts) > 1 { // one of several tests, whose tags are listed; no one host test is known to hold
		if tag = strings.Join(condition.Texts, ","); strings.Trim(tag, "0123456789,") != "" {
			return "", false
		}
		return tag, false
	}
	return strings.CutPrefix(condition.Texts[0], "!")
}

// negate returns the opposite of a test's outcome, or nil for any other value.
func negate(condition *value.Value) *value.Value {
	if condition == nil {
		return nil
	}
	tag, negated := outcomeOf(condition)
	if tag == "" {
		return nil
	}
	if !negated {
		tag = "!" + tag
	}
	return &value.Value{Texts: []string{tag}, Refs: condition.Refs}
}

// compareHost returns the outcome of an operator that tests an address, or nil.
func (f *frame) compareHost(op string, operands []*value.Value) *value.Value {
	switch {
	case op == "!" && len(operands) == 1:
		return negate(operands[0])
	case len(operands) < 2:
	case op == "!=":
		return negate(f.compareHost("==", operands))
	case op == "!in":
		return negate(f.compareHost("in", operands))
	case op == "==" || op == "case":
		return f.testHost(operands[0], operands[1:], true, true)
	case op == "in" && isList(operands[1]) && len(operands[1].Objs) == 1 && operands[1].Objs[0].Rest == nil:
		return f.testHost(operands[0], operands[1].Objs[0].Items, true, true)
	case op == "in":
		return f.testHost(operands[1], operands[:1], false, false)
	}
	return nil
}

// tag returns v with its credentials marked as used under the test that the code at hand has passed.
func (f *frame) tag(v *value.Value) *value.Value {
	if test := f.hostTestOf(f.tested); f.untagged || test != nil && test.address == nil {
		return v
	}
	taint := v.Taint.Without(fact.Secret)
	for origin, grade := range v.Taint.All(fact.Secret) {
		if f.Spent++; origin.Tag == "" {
			origin.Tag = f.tested
		}
		taint.Add(f.Mark(origin).Weaken(grade))
	}
	return v.Only(taint)
}

func (f *frame) hostTestOf(tag string) *hostTest {
	if number, err := strconv.Atoi(tag); err == nil && number > 0 && number <= len(f.tests) {
		return &f.tests[number-1]
	}
	return nil
}

// isOf reports whether an address is the very value that was tested. Another
// that is spelt alike will not do: one of the two may have been changed in a way that we do not follow.
func (t *hostTest) isOf(address []string) bool {
	return t.address != nil && slices.Equal(t.address, address) && (&t.address[0] == &address[0] || len(address) == 1 && value.Blank(address[0]))
}

// admit returns the hosts that an address can have if it passes the test.
func (t *hostTest) admit(address []string) (hosts []string) {
	for _, text := range address {
		host := known.HostOf(text)
		named := func(name string) bool { return strings.Contains(strings.ToLower(text), name) }
		switch {
		case t.anchored && host == "":
			hosts = append(hosts, t.hosts...)
		case slices.ContainsFunc(t.hosts, named) || value.HasHole(text) && (!t.anchored || host[0] == '*'):
			hosts = append(hosts, host)
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}
