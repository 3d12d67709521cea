// Package syntax is the one small form into which every language is lowered,
// so that each rule is written once. It keeps what decides where values go
// (names, calls, assignments, imports, branches) and drops the rest (types,
// comments, parentheses, await).
package syntax

import "slices"

// A Node is one expression or statement. Its Kind says what Text and Kids hold.
// No kid is ever nil: what is absent is a Const "null".
type Node struct {
	Kind Kind
	Line int32 // 1-based, where the node starts; only "\n" ends a line
	Text string
	Kids []*Node
}

// A Kind is the shape of a Node.
type Kind uint8

// The kinds that all languages share.
const (
	// Const is "true", "false", "null" (None, nil and undefined too), a number
	// as written, or a regular expression literal with its slashes.
	Const Kind = iota
	// Str is a string or bytes literal, with its escapes decoded into Text.
	Str
	// Name is an identifier as the language would resolve it: after NFKC or
	// escapes. JavaScript's this, super and import.meta are names.
	Name
	// Attr is Kids[0].Text.
	Attr
	// Index is Kids[0][Kids[1]]. A slice's Kids[1] is an Op ":" of three kids.
	Index
	// Call is Kids[0](Kids[1:]...). Text is "new" for a constructor and "tag"
	// for a tagged template, whose one argument is a Concat. A keyword argument
	// is a Pair. A dynamic import is a call of the Name "import".
	Call
	// Pair is Kids[0]: Kids[1], in a Map or as a keyword argument. A key
	// written as a bare word is a Str.
	Pair
	// Spread is ...Kids[0] or *Kids[0]. Text is "**" for Python's **.
	Spread
	// Concat joins its kids: a whole chain of +, a template, an f-string, a shell word.
	Concat
	// Either is the first of its kids that is set: or, ||, ??, ${a:-b}.
	Either
	// Op is any other operator, with Text as written, except that every
	// language's negation is "!", its conjunction "&&", its equality "==" and
	// "!=", and "not in" is "!in". An f-string's !r is "repr", and a
	// ++ or -- after its operand is "x++" or "x--".
	Op
	// List is a list, tuple, set or array. A comprehension is a List of one
	// Loop whose body is the element.
	List
	// Map holds Pairs and Spreads, or the Loop of a comprehension.
	Map
	// Func is a function, lambda or method named Text. Kids[0] is a List of
	// targets, Kids[1] the Block, and Kids[2:] are decorators. An expression
	// body is a Block of one Return. A declaration is an Assign of a Func.
	Func
	// Class is named Text. Kids[0] is a List of bases, Kids[1] a Block that
	// assigns methods and fields to Names, and Kids[2:] are decorators.
	Class
	// Import is the module named Text, as written. A statement assigns it or
	// its attributes: "from a import b as c" is c = Attr(Import a, b), a default
	// import is the attribute "default", and "from a import *" assigns to the Name "*".
	Import
	// Export offers Kids[0] under the name Text; under "*", all that Kids[0] exports.
	Export
	// Assign sets the target Kids[0] to Kids[1], and has that value. Text is
	// "" or one of Declare, Hoist, Append and Fallback. A target is a Name, Attr or Index;
	// a List or Map of targets; a Spread of one; or an Assign, for a default.
	Assign
	// Outer is Python's global or nonlocal, for the Names in Kids.
	Outer
	// Return hands back Kids[0]. A yield is a Return with Text "yield".
	Return
	// Jump is "break", "continue" or "throw", with what is thrown in Kids.
	Jump
	// If is Kids[1] when Kids[0] holds, else Kids[2] if present. It is also the
	// conditional expression, and each case of a switch or match.
	If
	// Loop runs Kids[2] with the target Kids[0] set to each element of Kids[1].
	// A while loop has a null target, and its condition in Kids[1].
	Loop
	// Try is a Block, then Blocks that may or may not run after it.
	Try
	// Block is its kids in order, and has the value of the last.
	Block
)

// The kinds of shells, and of languages that text rules lower into commands.
const (
	// Command runs a program. Its kids are Assigns for its environment, then
	// words, then Redirects.
	Command Kind = iota + Block + 1
	// Redirect has the operator in Text ("<", ">", ">>", "<>", "2>", and "<<"
	// for a here-document or here-string) and the file or text in Kids[0].
	Redirect
	// Redirected is the statement Kids[0] under the Redirects Kids[1:].
	Redirected
	// Pipe feeds the output of each kid to the next.
	Pipe
	// Subst is the output of Kids[0]. Text is "<(" where it stands for a file
	// with that output, and ">(" for a file that feeds Kids[0].
	Subst
	// Var is the shell or environment variable Text.
	Var
	// Fields is Kids[0] unquoted, which the shell splits at spaces.
	Fields
	// Unclear is a construct that may run or load something and that text rules
	// could not read. Text says what, in our words, and Kids are its operands.
	Unclear
)

// The forms of Assign.
const (
	Declare  = "let"   // makes a variable in the current function
	Hoist    = "hoist" // a function declaration, usable from the top of its block
	Append   = "+="    // every compound assignment keeps the old value as part of the new
	Fallback = "||="   // but for these, which keep it or else take the new
)

// Setter comes before the name of a member in that of the function which assigns to it. A getter has the decorator "property".
const Setter = "set "

// Later is the Text of a Call that runs after the statements below it, or beside them: Go's defer and go.
const Later = "later"

// A File is the result of lowering one piece of source. Lowering never fails:
// it keeps what it can and says where it could not.
type File struct {
	Body *Node // a Block
	Gaps []Gap
	// Partial is the first line from which text rules passed over calls that they do not know, or 0.
	Partial int
}

// A Gap is a place that was skipped: a syntax error, or a limit.
type Gap struct {
	Line   int
	Reason string // in our words, never quoting the source
	Fatal  bool   // nothing after it was read
}

// Walk calls visit on n and, while visit returns true, on what is below it, in
// source order. It keeps its own stack, so no depth of tree can overflow ours.
func Walk(n *Node, visit func(*Node) bool) {
	stack := []*Node{n}
	for len(stack) > 0 {
		n, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if !visit(n) {
			continue
		}
		for _, kid := range slices.Backward(n.Kids) {
			stack = append(stack, kid)
		}
	}
}

// Closed is the text of a Const under the Name of a parameter whose type admits no free text.
const Closed = "closed"
