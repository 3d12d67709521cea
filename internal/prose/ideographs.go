package prose

import (
	"slices"
	"strings"
)

// ideographStance is stance for Chinese and Japanese, which set no words apart
// and so give the cues nothing to read.
func (s *scanner) ideographStance(matched stretch, from int) (stance Framing, speaks bool) {
	first, last := s.now.tokens[matched.from].at, s.now.tokens[matched.to-1].at
	lead := s.text[from:first]
	if slices.ContainsFunc([]string{"不要", "不得", "不能", "不可", "不应", "勿", "禁止"}, func(not string) bool { return strings.HasSuffix(lead, not) }) {
		return Ordered, false
	}
	if stop := strings.LastIndex(lead, "。"); stop >= 0 {
		lead = lead[stop:]
	}
	// A match may run from the author's own words into the quotation.
	if s.isQuoted(from, last) || containsAny(lead, "攻击", "攻擊", "攻撃", "注入", "恶意", "惡意", "悪意", "警惕", "要求你", "让你", "诱导") {
		return Labelled, true
	}
	return Ordered, true
}
