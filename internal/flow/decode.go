package flow

import (
	"compress/gzip"
	"compress/zlib"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// decode undoes an encoding where the text is known, and marks the result either way.
func (f *frame) decode(v *value.Value, encoding string) *value.Value {
	decoded := &value.Value{Taint: v.Held().Without(fact.Shipped)}
	// Data is unpacked and turned round all the time; only what the author wrote down can be hidden that way.
	if encoding != "percent" && encoding != "inflate" && encoding != "reversal" || len(v.Texts) > 0 && !value.HasHole(v.Texts[0]) {
		decoded.Taint.Add(f.from(fact.Decoded, encodingNames[encoding]).Taint)
	}
	if text, ok := v.Constant(); ok && !f.spent() {
		if plain, err := undo(text, encoding); err == nil {
			f.Spent += len(plain) / 16
			decoded.Texts = []string{plain}
		}
	}
	return decoded
}

var encodingNames = map[string]string{
	"base64": "base64", "base32": "base32", "hex": "hex", "percent": "percent-encoding", "inflate": "compression",
	"rot13": "ROT13", "reversal": "reversal", "scramble": "an encoding or cipher",
}

// decodeAs decodes by the name that a call gives. Only ROT13 hides in both directions.
func (f *frame) decodeAs(v *value.Value, name string, encoding bool) *value.Value {
	switch name = strings.TrimSuffix(strings.TrimSuffix(strings.Map(letterOrDigit, strings.ToLower(name)), "codec"), "url"); {
	case name == "rot13" || !encoding && (name == "base64" || name == "hex"):
		return f.decode(v, name)
	case isList(v):
		return f.characters(f.elements(v))
	}
	return v
}

func letterOrDigit(r rune) rune {
	if r == '_' || r == '-' {
		return -1
	}
	return r
}

func undo(text, encoding string) (string, error) {
	packed := strings.TrimRight(strings.Join(strings.Fields(text), ""), "=")
	var plain []byte
	var err error
	switch encoding {
	case "base64":
		plain, err = base64.RawStdEncoding.DecodeString(strings.ReplaceAll(strings.ReplaceAll(packed, "-", "+"), "_", "/"))
	case "base32":
		plain, err = base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(packed)
	case "hex":
		plain, err = hex.DecodeString(packed)
	case "percent":
		return url.PathUnescape(text)
	case "rot13":
		return strings.Map(rot13, text), nil
	case "reversal":
		letters := []rune(strings.TrimSuffix(text, "\n"))
		slices.Reverse(letters)
		return string(letters), nil
	case "inflate":
		plain, err = inflate(text)
	default:
		err = errors.ErrUnsupported
	}
	return string(plain), err
}

func rot13(r rune) rune {
	switch lower := r | ' '; {
	case lower >= 'a' && lower <= 'm':
		return r + 13
	case lower >= 'n' && lower <= 'z':
		return r - 13
	}
	return r
}

func inflate(text string) ([]byte, error) {
	const most = 1 << 20
	var r io.Reader
	r, err := zlib.NewReader(strings.NewReader(text))
	if err != nil {
		r, err = gzip.NewReader(strings.NewReader(text))
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, most))
}

// characters spells a text from the codes of its characters.
func (f *frame) characters(codes []*value.Value) *value.Value {
	spelt := &value.Value{Taint: held(codes).Union(f.from(fact.Decoded, fact.CharacterCodes).Taint)}
	var text strings.Builder
	for _, code := range codes {
		digits, _ := code.Constant()
		number, err := strconv.ParseInt(digits, 0, 32)
		if err != nil {
			return spelt
		}
		text.WriteRune(rune(number))
	}
	if spelt.Texts = []string{text.String()}; len(codes) == 1 && !isLetter(text.String()) {
		return value.Text(text.String()) // chr(10) and chr(39) are ways round quoting, and hide nothing
	}
	return spelt
}

func isLetter(text string) bool { return len(text) == 1 && rot13(rune(text[0])) != rune(text[0]) }

func (f *frame) noteObfuscated(at *syntax.Node, taint value.Taint) {
	if origins := taint.Origins(fact.Decoded); len(origins) > 0 {
		f.note(at, fact.Fact{Kind: fact.Obfuscated, Subject: origins[0].Name})
	}
}

// digest is a hash, which gives away nothing but may vouch for a download.
func (f *frame) digest(of value.Taint) *value.Value {
	if of.Has(fact.Download, fact.Digest) {
		return f.from(fact.Digest, "")
	}
	return &value.Value{}
}

// compare notes that a download's hash is compared with one written in the tree.
func (f *frame) compare(operands []*value.Value) {
	if held(operands).Has(fact.Digest) && slices.ContainsFunc(operands, f.isPinnedDigest) {
		f.checked = true
	}
}

// isPinnedDigest reports whether v spells a SHA-256 or longer hash that was not itself downloaded.
func (f *frame) isPinnedDigest(v *value.Value) bool {
	if v.Taint.Has(fact.Shipped) && !v.Taint.Has(fact.Download) {
		return true
	}
	const digits = 64
	return slices.ContainsFunc(v.Texts, func(text string) bool {
		for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !strings.ContainsRune("0123456789abcdefABCDEF", r) }) {
			if len(run) >= digits {
				return true
			}
		}
		return false
	})
}
