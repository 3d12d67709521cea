package files

import (
	"path"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"trustwarden/internal/source/archive"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/syntax"
	"trustwarden/ledger"
)

// A format is what binary data starts as. The zero value is "nothing known".
type format struct {
	class ledger.Class
	what  string // for the ledger's reason
	inert bool
}

// magicSize is more than the signature of any media takes.
const magicSize = 12

func sniff(file, data string) format {
	if packing := archive.Detect(data); packing != "" {
		return format{class: ledger.Archive, what: "a " + string(packing) + " archive"}
	}
	if isClutter(file, data) {
		return format{ledger.Binary, "settings that a file manager or printer left", true}
	}
	switch {
	case syntax.IsBunLock(file, data):
		return format{class: ledger.Binary, what: "Bun's binary lockfile"}
	case isDatabase(data):
		return format{ledger.Binary, "a SQLite database", true}
	case len(data) >= 16 && data[2:4] == "\r\n" && data[5:8] == "\x00\x00\x00" && data[4] < 4:
		return format{class: ledger.Bytecode, what: "Python bytecode"}
	case strings.HasPrefix(data, "\x1bLua"), strings.HasPrefix(data, "\x1bLJ"):
		return format{class: ledger.Bytecode, what: "Lua bytecode"}
	case strings.HasPrefix(data, "\x00\x01\x00\x00") && strings.Contains(data[:min(len(data), 1024)], "maxp"):
		return formatOf("font/ttf") // mimetype misses one whose first table is its editor's own
	}
	const enough = 3072 // all that mimetype looks at
	for m := mimetype.Detect([]byte(data[:min(len(data), enough)])); m != nil; m = m.Parent() {
		if f := formatOf(m.String()); f.class != "" {
			return f
		}
	}
	return format{}
}

func formatOf(mime string) format {
	family, subtype, _ := strings.Cut(mime, "/")
	switch subtype {
	case "svg+xml", "x-mpegurl", "mpegurl", "x-xpixmap", "vnd.dxf": // text, whatever they show
		return format{}
	case "x-elf", "x-mach-binary", "vnd.microsoft.portable-executable", "x-ms-installer", "x-ms-shortcut":
		return format{class: ledger.Executable, what: "a compiled program or launcher"}
	case "wasm", "x-java-applet", "x-bytecode.python":
		return format{class: ledger.Bytecode, what: "bytecode"}
	case "x-xz", "zstd", "x-7z-compressed", "x-rar-compressed", "vnd.rar", "lzip", "x-archive", "x-rpm", "x-xar", "x-cpio",
		"vnd.ms-cab-compressed":
		return format{class: ledger.Archive, what: "an archive"}
	case "pdf":
		return format{ledger.Media, "a PDF document", true}
	case "gltf-binary":
		return format{ledger.Media, "a 3D model", true}
	case "ogg":
		family = "audio"
	case "vnd.ms-fontobject":
		family = "font"
	}
	switch family {
	case "image":
		return format{ledger.Media, "a picture", true}
	case "audio", "video":
		return format{ledger.Media, "a recording", true}
	case "font":
		return format{ledger.Media, "a font", true}
	}
	return format{}
}

// isDatabase asks that the file be just as long as its header says, so that nothing follows its last page.
func isDatabase(data string) bool {
	return strings.HasPrefix(data, "SQLite format 3\x00") && number(data, 16, 2, big)*number(data, 28, 4, big) == len(data)
}

// isClutter asks for the name, the signature and a modest size together.
func isClutter(file, data string) bool {
	if len(data) > 1<<20 {
		return false
	}
	switch base := path.Base(file); {
	case base == ".DS_Store":
		return strings.HasPrefix(data, "\x00\x00\x00\x01Bud1")
	case strings.HasPrefix(base, "._"):
		return strings.HasPrefix(data, "\x00\x05\x16\x07")
	case strings.EqualFold(base, "Thumbs.db"):
		return strings.HasPrefix(data, "\xd0\xcf\x11\xe0")
	case strings.Contains(file, archiveMark) && strings.Contains(file, "/printerSettings/"):
		// Office documents carry a Windows DEVMODE record or a macOS property list.
		return number(data, 64, 2, little) == 0x0401 || strings.Contains(data[:min(len(data), 256)], "plist")
	}
	return false
}

// isResourceFork knows what Finder puts in a zip beside each file, under that file's name and in a folder that no host loads.
func isResourceFork(file, data string) bool {
	return strings.Contains("/"+file, "/__MACOSX/") && isClutter(file, data)
}

// isNamedMedia is for a file whose bytes cannot be had. To take its name's word gives an author
// little: a real picture can carry as much, and either holds once an entry point reaches it.
func isNamedMedia(f tree.File) bool {
	switch strings.ToLower(path.Ext(f.Path)) {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".ico", ".mp4", ".mov", ".webm", ".mp3", ".wav", ".m4a", ".ogg",
		".ttf", ".otf", ".woff", ".woff2", ".pdf":
		return f.Mode == tree.Regular
	}
	return false
}

// isPDF catches a document that happens to be all ASCII. Its streams are still
// encoded, so to call it read would be a lie.
func isPDF(f *File) bool {
	return strings.HasPrefix(f.Raw, "%PDF-") && strings.EqualFold(path.Ext(f.File), ".pdf")
}
