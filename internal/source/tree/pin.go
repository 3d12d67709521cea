package tree

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

const digestPrefix = "sha256:"

// Digest returns the pin of a text: "sha256:" and its hash in hex.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return digestPrefix + hex.EncodeToString(sum[:])
}

// IsDigest tells the pin of an archive or a declaration from a commit.
func IsDigest(pin string) bool { return strings.HasPrefix(pin, digestPrefix) }

// Hex returns the hash alone of a commit or a digest.
func Hex(pin string) string { return strings.TrimPrefix(pin, digestPrefix) }

// IsHash reports whether text is a whole SHA-1 or SHA-256, in lower case.
func IsHash(text string) bool { return IsSHA1(text) || IsSHA256(text) }

// IsSHA1 is [IsHash] for the length of a commit's.
func IsSHA1(text string) bool { return len(text) == 40 && isHex(text) }

// IsSHA256 is [IsHash] for the length of a digest's.
func IsSHA256(text string) bool { return len(text) == 64 && isHex(text) }

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }

// IsExactVersion reports whether a package's version names one release, and is no range or tag.
func IsExactVersion(version string) bool {
	release, _, _ := strings.Cut(version, "-")
	release, _, _ = strings.Cut(release, "+")
	return strings.Count(release, ".") == 2 && strings.Trim(release, "0123456789.") == "" && !strings.ContainsAny(version, " |")
}
