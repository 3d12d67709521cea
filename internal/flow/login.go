package flow

import (
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/known"
	"trustwarden/internal/flow/value"
)

// keepLogin takes a call of a library that is given a key, by that name, for the making of a
// client. The client holds the key, as its login, which is no part of the answers that it gets.
func (f *frame) keepLogin(c *call) {
	last := lastName(c.name)
	if c.at.Text != "new" && last == strings.ToLower(last) && last != "connect" || !f.isThirdParty(c.name) {
		return
	}
	for key, v := range c.options {
		if known.SecretName(key) {
			put(&f.logins, c.name, f.logins[c.name].Union(v.Held().Only(fact.Secret, fact.SecretFile)))
		}
	}
}

// loginsUsed returns the logins of the clients that a call is a method of, or that it hands to a library.
func (f *frame) loginsUsed(c *call) (used value.Taint) {
	if len(f.logins) == 0 || len(c.args)+c.named.Len() == 0 && isSerialiser(lastName(c.name)) {
		return used
	}
	add := func(names ...string) {
		for _, name := range names {
			if maker, _, made := strings.Cut(name, "()"); made {
				used.Add(f.logins[maker])
			}
		}
	}
	if add(c.name); c.self != nil {
		add(c.self.Refs...)
	}
	if f.isThirdParty(c.name) {
		for _, arg := range c.args {
			add(arg.Refs...)
		}
		for _, option := range c.options {
			add(option.Refs...)
		}
	}
	return used
}

func (f *frame) isThirdParty(name string) bool {
	return f.libraryOf(name) != "" && !known.LocalModule(name)
}
