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
	hides := encoding != "inflate" && encoding != "reversal" || len(v.Texts) > 0 && !value.HasHole(v.Texts[0])
	if encoding == "percent" {
		hides = slices.ContainsFunc(v.Texts, func(text string) bool { return strings.Contains(text, "%") && !value.HasHole(text) })
	}
	if hides {
		decoded.Taint.Add(f.from(fact.Decoded, encodingNames[encoding]).Taint)
	}
	if text, ok := v.Constant(); ok && !f.exhausted() {
		if plain, err := undo(text, encoding); err == nil {
			f.Spent += len(plain) / 16
			if decoded.Texts = []string{plain}; len(plain) >= value.Longest {
				decoded.Taint = f.TooLong(decoded.Taint).Taint
			}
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
	var r io.Reader
	r, err := zlib.NewReader(strings.NewReader(text))
	if err != nil {
		r, err = gzip.NewReader(strings.NewReader(text))
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, value.Longest))
}

// characters spells a text from the codes of its characters.
func (f *frame) characters(codes []*value.Value) *value.Value {
	spelt := &value.Value{Taint: held(codes).Union(f.from(fact.Decoded, fact.CharacterCodes).Taint)}
	var text strings.Builder
	for _, code := range codes {
		digits, _ := code.Constant()
		number, err := strconv.ParseInt(digits, 0, 32)
		if err != nil {
			if !f.Authored(codes...) { // every decoder of text does this, so that it hides anything is a guess
				spelt.Taint = held(codes).Union(f.from(fact.Decoded, fact.CharacterCodes).Taint.Weaken(value.Guessed))
			}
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
		f.note(at, fact.Fact{Kind: fact.Obfuscated, Subject: origins[0].Name, Inferred: isGuessed(taint, fact.Decoded)})
	}
}
