package detect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/files/match"
)

// The first words of statements that an attacker would add, and those of them that no query is followed by in earnest.
const (
	wrecks  = " DROP TRUNCATE DELETE SHUTDOWN EXEC EXECUTE GRANT WAITFOR "
	changes = wrecks + "UPDATE INSERT ALTER CREATE DECLARE COPY SELECT "
)

// readSQL looks for the marks that injection leaves. A UNION, an OR or a second
// statement is ordinary SQL, so each rule also needs a sign of splicing.
func (u *unit) readSQL() {
	u.readQuery(query{tokens: tokenise(u.text, 0)})
	at, fresh := 0, true
	for line := range strings.Lines(u.text) {
		if start := payloadStart(line); start >= 0 && fresh {
			u.readQuery(query{tokens: tokenise(u.text[:at+len(line)], at+start), payload: true})
		}
		// A line that goes on from the one above may start with a value in all innocence.
		body := strings.TrimSpace(line)
		fresh = body == "" || strings.HasSuffix(body, ";") || strings.Contains(body, "--") || fresh && payloadStart(line) >= 0
		at += len(line)
	}
}

type query struct {
	tokens  []token
	payload bool   // it starts in the middle of a statement
	verb    string // of the statement at hand
	filters bool   // that statement has had a WHERE
}

func (u *unit) readQuery(q query) {
	for i, t := range q.tokens {
		if q.verb == "" && t.kind == sqlWord {
			q.verb = t.text
		}
		switch {
		case t.kind == sqlString:
			if q.filters && t.cut && hasAnyPrefix(u.text[t.end:], "--'", "-- '", "#'") {
				u.addAt(sqlTruncated, t.span)
			}
		case t.text == "WHERE":
			q.filters = true
		case (t.text == "OR" || t.text == "||" && q.at(i+2).text == "=") && q.alwaysTrue(i+1):
			u.addAt(sqlTautology, t.span)
		case t.text == "UNION" && q.splicedUnion(i):
			u.addAt(sqlUnion, t.span)
		case t.text == ";":
			if q.stacked(i) {
				u.addAt(sqlStacked, q.at(i+1).span)
			}
			q.verb, q.filters = "", false
		}
	}
}

func (q *query) at(i int) token {
	if i < 0 || i >= len(q.tokens) {
		return token{}
	}
	return q.tokens[i]
}

func (q *query) is(i int, words string) bool {
	return q.at(i).kind != sqlString && match.Among(q.at(i).text, words)
}

func (t token) isLiteral() bool { return t.kind == sqlString || t.kind == sqlNumber }

// alwaysTrue reports whether the condition at i holds for every row.
func (q *query) alwaysTrue(i int) bool {
	for q.is(i, " ( ") {
		i++
	}
	left, op, right := q.at(i), q.at(i+1), q.at(i+2)
	if q.endsCondition(i + 1) {
		return q.is(i, " TRUE ") || left.kind == sqlNumber && left.text != "0" && (left.cut || q.filters)
	}
	if left.kind == sqlWord && right.kind == sqlWord {
		return left.text == right.text && op.text == "=" && q.endsCondition(i+3)
	}
	if !left.isLiteral() || !right.isLiteral() || q.is(i+3, " . + * / ") {
		return false
	}
	order := strings.Compare(left.text, right.text)
	a, errA := strconv.Atoi(left.text)
	if b, errB := strconv.Atoi(right.text); errA == nil && errB == nil {
		order = cmp.Compare(a, b)
	}
	return q.is(i+1, [...]string{" < <= <> != ", " = <= >= LIKE ", " > >= <> != "}[order+1])
}

func (q *query) endsCondition(i int) bool { return i >= len(q.tokens) || q.is(i, " ; ) LIMIT ORDER ") }

func (q *query) splicedUnion(i int) bool {
	next := i + 1
	for q.is(next, " ALL DISTINCT ( ") {
		next++
	}
	if !q.is(next, " SELECT ") {
		return false
	}
	union, before := q.at(i), q.at(i-1)
	switch {
	case q.payload, union.cut, q.at(i + 1).glued:
		return true
	case !q.filters || !before.isLiteral():
		return false
	}
	// The first query is made to find nothing, or the second probes for columns or reads what no report joins on.
	voided := q.is(i-2, " = ") && (before.text == "" || q.at(i-3).isLiteral() && q.at(i-3).text != before.text) || q.is(i-2, " - ") && q.is(i-3, " = ")
	return voided && !union.newLine || q.is(i-2, " = LIKE ") && q.probes(next+1)
}

func (q *query) probes(from int) bool {
	const reach = 24
	const prizes = " PASSWORD PASSWD PASSWORD_HASH INFORMATION_SCHEMA SQLITE_MASTER PG_SHADOW @@VERSION LOAD_FILE "
	var selected []string
	for i := from; i < min(from+reach, len(q.tokens)) && !q.is(i, " ; UNION "); i++ {
		if selected = append(selected, q.at(i).text); q.is(i, prizes) {
			return true
		}
	}
	list := strings.Join(selected, "")
	return strings.HasPrefix(list, "1,2,3") || strings.HasPrefix(list, "NULL,NULL") && !slices.Contains(selected, "FROM")
}

func (q *query) stacked(i int) bool {
	next, before := q.at(i+1), q.at(i-1)
	switch {
	case next.newLine || !q.is(i+1, changes):
		return false
	case q.payload, next.cut:
		return true
	case q.verb != "SELECT":
		return q.filters && before.kind == sqlString && before.text == "" && q.is(i+1, " DROP ")
	}
	return q.is(i+1, wrecks) || q.filters && before.isLiteral() && !q.is(i+1, " SELECT ")
}
