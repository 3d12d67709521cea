package manifest

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A member is one element of a list, or one key and value of a map.
type member struct {
	span   // from the key, if it has one
	value  *hujson.Value
	key    string
	before hujson.Extra // the space and comments in front
}

func editJSON(text, old string, e Entry, was *Entry) string {
	const mark = "\ufeff"
	body, old := strings.TrimPrefix(text, mark), strings.TrimPrefix(old, mark)
	front := text[:len(text)-len(body)]
	siblings, i := findJSON(body, e)
	if i < 0 {
		return text
	}
	if was != nil {
		olds, j := findJSON(old, *was)
		if j < 0 {
			return text
		}
		return front + siblings[i].replace(body, olds[j].of(old))
	}
	return front + dropMember(body, siblings, i)
}

// findJSON returns the members among which an entry stands, and which of them it is, or -1.
func findJSON(text string, e Entry) ([]member, int) {
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return nil, -1
	}
	keys := e.Keys
	if e.Kind == Plugin {
		keys = []string{"plugins", ""}
	}
	siblings := members(&root)
	for _, key := range keys[:len(keys)-1] {
		siblings = members(child(siblings, key))
	}
	if e.Kind == Plugin {
		return siblings, slices.IndexFunc(siblings, func(m member) bool { return sameText(m.of(text), e.Declares) })
	}
	return siblings, slices.IndexFunc(siblings, func(m member) bool { return m.key == keys[len(keys)-1] })
}

func sameText(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

func child(siblings []member, key string) *hujson.Value {
	if i := slices.IndexFunc(siblings, func(m member) bool { return m.key == key }); i >= 0 {
		return siblings[i].value
	}
	return &hujson.Value{}
}

func members(v *hujson.Value) []member {
	var list []member
	switch value := v.Value.(type) {
	case *hujson.Object:
		for i := range value.Members {
			m := &value.Members[i]
			key, _ := m.Name.Value.(hujson.Literal)
			list = append(list, member{span{m.Name.StartOffset, m.Value.EndOffset}, &m.Value, key.String(), m.Name.BeforeExtra})
		}
	case *hujson.Array:
		for i := range value.Elements {
			item := &value.Elements[i]
			list = append(list, member{span: span{item.StartOffset, item.EndOffset}, value: item, before: item.BeforeExtra})
		}
	}
	return list
}

// dropMember removes a member, the space in front of it and one comma. Comments stay.
func dropMember(text string, siblings []member, i int) string {
	m := siblings[i]
	commaAfter := func(m member) int { return m.end + len(m.value.AfterExtra) }
	gone := span{len(strings.TrimRight(text[:m.start], " \t\r\n")), m.end}
	if bytes.Contains(m.before, []byte("//")) {
		gone.start = m.start // the line break ends a comment
	}
	if comma := commaAfter(m); strings.HasPrefix(text[comma:], ",") {
		return gone.replace(span{comma, comma + 1}.replace(text, ""), "")
	}
	if text = gone.replace(text, ""); i > 0 {
		comma := commaAfter(siblings[i-1])
		return span{comma, comma + 1}.replace(text, "")
	}
	return text
}
