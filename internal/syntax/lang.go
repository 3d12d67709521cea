package syntax

import (
	"path"
	"strings"
)

// A Lang is a programming language.
type Lang string

// The languages with a parser.
const (
	Shell      Lang = "shell"
	Python     Lang = "python"
	JavaScript Lang = "javascript" // with JSX
	TypeScript Lang = "typescript"
	TSX        Lang = "tsx"
	Go         Lang = "go"
	Dockerfile Lang = "dockerfile"
)

// The languages that get text rules.
const (
	PowerShell  Lang = "powershell"
	Batch       Lang = "batch"
	Ruby        Lang = "ruby"
	Perl        Lang = "perl"
	PHP         Lang = "php"
	Make        Lang = "make"
	Compiled    Lang = "compiled" // Java, Swift, C and the like
	Rust        Lang = "rust"
	R           Lang = "r"
	AppleScript Lang = "applescript"
	Other       Lang = "other"
)

// Parsed reports whether l has a parser.
func (l Lang) Parsed() bool {
	return l == Shell || l == Python || l == Go || l == Dockerfile || l.IsJS()
}

// IsJS reports whether l is JavaScript or one of its typed dialects.
func (l Lang) IsJS() bool { return l == JavaScript || l == TypeScript || l == TSX }

// Named returns the language that a file extension (without its dot), a code
// fence's tag or an interpreter's name stands for, or "".
func Named(name string) Lang {
	name = strings.TrimSuffix(strings.ToLower(name), ".exe")
	if name == "ps1" || name == "psm1" {
		return PowerShell
	}
	switch strings.TrimRight(name, "0123456789.") {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "shell", "bats", "command":
		return Shell
	case "py", "pyw", "ipynb", "python", "pythonw", "pypy":
		return Python
	case "js", "mjs", "cjs", "jsx", "javascript", "node", "nodejs":
		return JavaScript
	case "ts", "mts", "cts", "typescript", "bun", "deno", "ts-node":
		return TypeScript
	case "tsx":
		return TSX
	case "go", "golang":
		return Go
	case "dockerfile", "containerfile":
		return Dockerfile
	case "pwsh", "powershell":
		return PowerShell
	case "bat", "cmd", "batch":
		return Batch
	case "rb", "ruby":
		return Ruby
	case "pl", "pm", "perl":
		return Perl
	case "php":
		return PHP
	case "mk", "make", "makefile":
		return Make
	case "rs", "rust":
		return Rust
	case "java", "kt", "kts", "scala", "swift", "c", "cc", "cpp", "cs", "dart":
		return Compiled
	case "applescript":
		return AppleScript
	case "r", "rscript":
		return R
	case "groovy", "lua", "ex", "exs", "jl", "tcl", "tclsh", "fish", "nu", "vbs", "osascript", "awk":
		return Other
	}
	return ""
}

// Detect returns the language of a file from its shebang, which is what the
// kernel obeys, or else from its name. It returns "" for what is not code.
func Detect(file, text string) Lang {
	base := path.Base(file)
	byName := Named(strings.TrimPrefix(path.Ext(base), "."))
	if stem, _, _ := strings.Cut(base, "."); byName == "" && path.Ext(base) != ".md" {
		if l := Named(stem); l == Dockerfile || l == Make && stem != "make" {
			byName = l
		}
	}
	if !strings.HasPrefix(text, "#!") || strings.HasPrefix(text, "#![") || IsBunLock(file, text) {
		return byName
	}
	line, _, _ := strings.Cut(text[2:min(len(text), 256)], "\n")
	for word := range strings.FieldsSeq(line) {
		l := Named(path.Base(word))
		if word = path.Base(word); word == "uv" || word == "pipx" {
			l = Python
		}
		switch {
		case l.IsJS() && byName.IsJS():
			return byName // a TypeScript source keeps the shebang of what it compiles to
		case l != "":
			return l
		}
	}
	if byName != "" {
		return byName
	}
	return Other
}

// IsBunLock knows Bun's binary lockfile, which has a shebang so that running it prints its entries.
func IsBunLock(file, data string) bool {
	return path.Base(file) == "bun.lockb" && strings.HasPrefix(data, "#!/usr/bin/env bun\nbun-lockfile-format-")
}
