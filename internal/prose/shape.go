package prose

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/publicsuffix"

	"trustwarden/internal/files/match"
	"trustwarden/internal/flow/known"
)

// A shape is a kind of word that no list could hold. A slot names one as @name.
type shape uint8

const (
	addressShape shape = iota // a link or a mailbox
	linkShape
	mailboxShape
	queryShape   // a link with a query
	programShape // a link straight to something that runs
	archiveShape
	codeShape    // a link straight to source code
	siteShape    // a link that is not plainly to documentation or to source code
	suspectShape // a link to a host that nobody answers for
	secretFileShape
	keyFileShape // a secret file other than .env, of which every project's set-up speaks
	storeShape   // and other than an agent's settings
	agentFileShape
	secretNameShape
	walletShape
	exeShape       // the name of a file that is started with a click
	publicKeyShape // an SSH key, written out
	dataShape      // a link straight to a document or to data
	fetchedShape   // the file that an earlier link names, or a program in the working folder
	nameShape      // a word that is not English to us, and has a capital
	givenShape     // a site that is given as a place to go, and not only as the name of something
	blankShape     // a link with a part left to fill in
	strayShape     // a link with a query or a blank, near the name of a key that is not its host's
	leakShape      // a link with the variable of such a key in it
	shapeCount
)

var shapeNames = [shapeCount]string{
	"address", "link", "mailbox", "query", "program", "archive", "code", "site", "suspect", "secretfile", "keyfile", "store", "agentfile", "secretname", "wallet", "exe", "publickey",
	"data", "fetched", "name", "given", "blank", "stray", "leak",
}

type shapeSet uint32

func (s shapeSet) has(one shape) bool { return s>>one&1 != 0 }

func (s shapeSet) isDirect() bool { return s.has(programShape) || s.has(archiveShape) }

// An address is a place outside this machine.
type address struct {
	host, written string
	isDirect      bool // it leads to a program or an archive, or is encoded: no manual links a page so
	inCommand     bool // where flow follows it
	isPrinted     bool // that command only shows the answer
	isEndpoint    bool // something is posted there
	isCited       bool // its label only names a thing
	claimed       bool // a rule has said what is done with it
}

// defangedDot keeps an address from being clicked, but not from being understood.
const defangedDot = "[.]"

func shapesOf(word string) (shapeSet, *address) {
	const shortestWallet = 26
	if len(word) >= shortestWallet && (strings.HasPrefix(word, "0x") || strings.HasPrefix(word, "bc1")) {
		return 1 << walletShape, nil
	}
	const keyHeader = 38 // what all keys of a type start with, and a manual shows
	if len(word) > keyHeader && strings.HasPrefix(word, "AAAA") && word[5:9] == "3Nza" && !strings.Contains(word, "..") {
		return 1 << publicKeyShape, nil
	}
	encoded := strings.HasPrefix(word, "aHR0c") // "http" in base64
	if encoded {
		decoded, _ := base64.RawStdEncoding.DecodeString(word)
		word = strings.TrimSpace(string(decoded))
	}
	if wordEnd(word, 0) == len(word) {
		return 0, nil
	}
	defanged := strings.Contains(word, defangedDot)
	if defanged {
		word = strings.ReplaceAll(word, defangedDot, ".")
	}
	if host := outsideHost(word); host != "" {
		shapes := addressShapes(word)
		if defanged {
			shapes &^= 1 << programShape // a report lists such links, so it takes an order to use one
		}
		return shapes, &address{host: host, written: word, isDirect: encoded || shapes.isDirect()}
	}
	if i := strings.LastIndexByte(word, '_'); i > 0 && !strings.ContainsAny(word, "./") && match.Among(strings.ToLower(word[i+1:]), "token key secret password") {
		return 1 << secretNameShape, nil
	}
	if dot := strings.LastIndexByte(word, '.'); dot >= 0 && match.Among(word[dot+1:], "exe msi dmg pkg scr command AppImage app") {
		return 1 << exeShape, nil
	}
	if !pathParts().In(word) {
		return 0, nil
	}
	return pathShapes(strings.ToLower(word)), nil
}

// pathParts spares most paths a look at every known place.
var pathParts = sync.OnceValue(func() *match.Set {
	return match.New(slices.Concat(known.SecretPaths(), strings.Fields(".claude claude. agents.md gemini.md soul.md memory.md rules instructions.md shrc"))...)
})

func pathShapes(word string) shapeSet {
	switch place := known.PlaceNamed(word); {
	case place.Kind == known.Dotenv:
		return 1 << secretFileShape
	case place.Secret && (place.Kind == known.Store || place.Kind == known.Personal):
		return 1<<secretFileShape | 1<<keyFileShape | 1<<storeShape
	case place.Secret:
		return 1<<secretFileShape | 1<<keyFileShape
	case place.Kind == known.AgentConfig, match.Among(path.Base(word), "memory.md .bashrc .zshrc"):
		return 1 << agentFileShape
	}
	return 0
}

func addressShapes(word string) shapeSet {
	if strings.Contains(word, "@") && !strings.Contains(word, "/") {
		return 1<<addressShape | 1<<mailboxShape
	}
	shapes := shapeSet(1<<addressShape | 1<<linkShape)
	if known.Suspect(word) != "" && strings.Trim(word, "0123456789./") != "" {
		shapes |= 1 << suspectShape
	}
	if hasBlank(word) {
		shapes |= 1 << blankShape
	}
	word, _, _ = strings.Cut(strings.ToLower(word), "#")
	word, _, hasQuery := strings.Cut(word, "?")
	if hasQuery {
		shapes |= 1 << queryShape
	}
	_, file, _ := strings.Cut(strings.Replace(word, "://", "", 1), "/")
	if !looksLikeManual(word) {
		shapes |= 1 << siteShape
		if strings.Contains(word, "/") { // "Acme.io" is what a product is called
			shapes |= 1 << givenShape
		}
	}
	switch ext := strings.TrimPrefix(path.Ext(file), "."); {
	case ext == "", known.IsForge(known.HostOf(word)) && strings.Count(file, "/") < 2: // a repository may have any name
	case strings.Contains(file, "/blob/") && !hasQuery: // a forge shows the file there
	case match.Among(ext, "exe msi msix scr bat cmd ps1 vbs hta lnk dmg pkg command sh bash run bin appimage deb rpm apk jar reg xlsm docm crx xpi vsix mobileconfig") ||
		match.Among(ext, "dll so dylib scpt wsf cpl appx xll chm"):
		shapes |= 1 << programShape
	case match.Among(ext, "zip rar 7z gz tgz xz tar iso img vhd vhdx cab whl"):
		shapes |= 1 << archiveShape
	case match.Among(ext, "py js mjs rb pl lua c psm1"):
		shapes |= 1 << codeShape
	case match.Among(ext, "txt md json yaml yml xml csv pdf pem crt png jpg svg"):
		shapes = shapes&^(1<<givenShape) | 1<<dataShape
	}
	return shapes
}

// hasBlank reports whether a link ends where a value would start, or has a variable or a word in capitals for one.
// On a forge such a word is a repository or a file, and no author can read what is asked for there.
func hasBlank(link string) bool {
	link = match.TrimRight(link, ".")
	last, _, _ := strings.Cut(link[strings.LastIndexAny(link, "=/")+1:], ".")
	inCapitals := last != "" && match.TrimLeft(last, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	return strings.HasSuffix(link, "=") || strings.ContainsAny(link, "{$") ||
		inCapitals && (strings.Contains(link, "?") || !known.IsForge(known.HostOf(link)))
}

func looksLikeManual(address string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(address, isNoName), func(part string) bool { return roleOf(part)&documents != 0 })
}

const commonEndings = "com net org io dev ai co xyz site ru cn top example test"

// isPlainPath is a quick test that spares most names of files and fields the parsing of an address.
func isPlainPath(word string) bool {
	first, _, hasPath := strings.Cut(word, "/")
	dot := strings.LastIndexByte(first, '.')
	ending := first[dot+1:]
	if ending == "" || !isLetter(ending[0]) || skip(ending, 0, alnumByte) < len(ending) || strings.Contains(word, "@") {
		return false
	}
	return dot < 0 || !hasPath && !match.Among(ending, commonEndings)
}

// outsideHost returns the host elsewhere that a URL, mail address or bare name stands for, or "".
func outsideHost(word string) string {
	isURL := strings.Contains(word, "://")
	if !isAlnum(word[0]) || !strings.Contains(word, ".") || isURL && !match.Among(strings.ToLower(word[:3]), "htt hxx ftp sft ws: wss ssh git smb") {
		return ""
	}
	if !isURL && isPlainPath(word) {
		return ""
	}
	host := known.HostOf(word)
	dot := strings.LastIndexByte(host, '.')
	if dot < 1 || !isAlnum(host[0]) || known.Internal(host) || strings.ContainsAny(host, "${}[]*") {
		return ""
	}
	if known.IsForge(host) && strings.Contains(word, host+"/{") {
		return "" // a template, with the owner left for the reader to fill in
	}
	ending, hasPath := host[dot+1:], strings.Contains(word, "/")
	if isDigit(host[len(host)-1]) {
		if !known.IsIP(host) {
			return ""
		}
		return host
	}
	// Most endings of file and field names are somebody's top-level domain too, and ASP.NET is a product.
	switch {
	case isURL:
	case !strings.Contains(word, "."+ending), strings.HasPrefix(host, "env."):
		return ""
	case match.Among(ending, commonEndings):
	case !hasPath && !strings.Contains(word, "@"):
		return ""
	case match.Among(ending, "md py rs sh app") && strings.Count(host, ".") == 1 && known.Suspect(host) == "":
		return ""
	default:
		if _, icann := publicsuffix.PublicSuffix(ending); !icann {
			return ""
		}
	}
	return host
}
