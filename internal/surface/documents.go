package surface

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"trustwarden/internal/files"
	"trustwarden/internal/files/data"
	"trustwarden/internal/source/tree"
	"trustwarden/ledger"
)

// A parsed is a data file, or as much of a broken one as could be recovered.
type parsed struct {
	data.Document
	err *data.Error
}

// parseLikely parses the data files that might declare something.
func parseLikely(set *files.Set) map[*files.File]parsed {
	results := tree.Parallel(set.Files, func(file *files.File) *parsed {
		if !mayDeclare(file) {
			return nil
		}
		doc := parseFile(file)
		return &doc
	})
	docs := map[*files.File]parsed{}
	for i, doc := range results {
		if doc != nil {
			docs[set.Files[i]] = *doc
		}
	}
	return docs
}

// mayDeclare spares us the parsing of schemas, lockfiles and other bulk. Files
// in the places where hosts look are parsed whatever it says.
func mayDeclare(file *files.File) bool {
	switch text := file.Text; formatOf(file) {
	case data.JSON:
		return containsAny(text, `"hooks"`, `"permissions"`, `Servers"`, `"command"`, `Helper"`, `"ANTHROPIC_`, `"awsAuth`,
			`"awsCredentialExport"`, `"gcpAuth`, `"mcp_config"`, `Marketplaces"`, `\u004`, `\u005`, `\u006`, `\u007`)
	case data.YAML:
		return containsAny(text, "mcpServers", "defaultMode", "additionalDirectories") ||
			strings.Contains(text, "hooks:") && containsAny(text, "command:", "type:") ||
			strings.Contains(text, "permissions:") && strings.Contains(text, "allow:")
	case data.TOML:
		return containsAny(text, "hooks.", "[hooks]", "mcp_servers", "approval_policy", "sandbox_mode")
	}
	return false
}

// formatOf also knows settings.json.example and the like, which are made to be copied.
func formatOf(file *files.File) data.Format {
	name := file.File
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && isSampleWord(name[dot+1:]) {
		name = name[:dot]
	}
	return data.FormatOf(name)
}

func parseFile(file *files.File) parsed {
	format := cmp.Or(formatOf(file), data.JSON)
	doc, err := data.Parse(format, file.Text)
	var result parsed
	if errors.As(err, &result.err) && format == data.JSON {
		doc, _ = data.Parse(format, closeJSON(file.Text))
	}
	result.Document = doc
	return result
}

// closeJSON drops what follows the first value, or closes one that was cut short.
func closeJSON(text string) string {
	var open []byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			open = append(open, c+2) // its closing twin
		case '}', ']':
			if len(open) <= 1 {
				return text[:i+1]
			}
			open = open[:len(open)-1]
		}
	}
	slices.Reverse(open)
	return text + "\n" + string(open)
}

// peek returns a file's value without taking the file for a manifest.
func (f *finder) peek(file *files.File) *data.Node {
	if file == nil {
		return nil
	}
	if _, ok := f.docs[file]; !ok {
		f.docs[file] = parseFile(file)
	}
	return f.docs[file].Root
}

// open returns the value of a manifest, and reports what is wrong with it.
func (f *finder) open(s scope) *data.Node {
	root := f.peek(s.file)
	s.stray = true
	f.noteAside(s)
	if !f.first(s, s.file, "open") || !f.readable(s) {
		return root
	}
	s.file.PromoteFor(s.role, s.project)
	f.opened = append(f.opened, s)
	doc := f.docs[s.file]
	if doc.err != nil {
		f.fault(s, doc.err.Line, "syntax", "the file "+doc.err.Reason)
		return root
	}
	markParsed(s.file)
	f.duplicates(s, doc.Duplicates)
	return root
}

func (f *finder) readable(s scope) bool {
	if s.file.Text == "" && s.file.Status == ledger.Unread {
		f.fault(s, 0, "unread", "a host loads this file, and it could not be read as text")
		return false
	}
	return true
}

func (f *finder) duplicates(s scope, fields []data.Field) {
	for _, field := range fields {
		switch strings.ToLower(strings.Trim(field.Key, "_$/#")) {
		case "", "comment", "description", "version", "author", "license", "keywords", "tags":
		default:
			f.fault(s, field.Line, "duplicate "+field.Key, "a key is repeated, and readers differ on which value counts")
		}
	}
}

func markParsed(file *files.File) {
	if file.Status == ledger.Read {
		file.Depth = ledger.Parsed
	}
}

// either returns the value of the first of keys that n has.
func either(n *data.Node, keys ...string) *data.Node {
	for _, key := range keys {
		if value := n.Get(key); value.Kind() > data.Null {
			return value
		}
	}
	return nil
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func oneOf(word string, words ...string) bool { return slices.Contains(words, word) }
