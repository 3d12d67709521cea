package gate

import (
	"cmp"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"trustwarden/internal/problem"
)

//go:embed templates
var templates embed.FS

// NoOwner stands in the code-owner lines until the user names one.
const NoOwner = "@YOUR-ORG/YOUR-TEAM"

// A SetupFile is one of those that [SetUp] is about.
type SetupFile struct {
	Path    string `json:"path"`
	Written bool   `json:"written"` // or else one was there, and was left alone
	// Lines is what the user must add to a file that was left alone.
	Lines []string `json:"lines,omitempty"`
}

// SetUp adds the files that the checkout at dir lacks. It changes none that it has.
func SetUp(dir, owner string) ([]SetupFile, error) {
	if strings.ContainsAny(owner, " \t\r\n#") || !strings.Contains(owner, "@") {
		return nil, problem.New(problem.Misuse, "%q cannot be a code owner", owner).WithHint("give @USER, @ORG/TEAM or an email address")
	}
	root, err := os.OpenRoot(dir) // so that no link leads a write out of it
	if err != nil {
		return nil, err
	}
	defer root.Close()
	owners := strings.ReplaceAll(template("CODEOWNERS"), NoOwner, owner)
	var files []SetupFile
	for _, f := range []struct {
		path, text string
		mode       fs.FileMode
	}{
		{PolicyFile, template("policy.toml"), 0o644},
		{calibrationBeside(PolicyFile), emptyCalibration, 0o644},
		{".github/workflows/trustwarden-gate.yml", template("workflow.yml"), 0o644},
		{ownersFile(root), owners, 0o644},
		{".trustwarden/protect.sh", template("protect.sh"), 0o755},
		{".trustwarden/hook.sample.json", template("hook.sample.json"), 0o644},
	} {
		err := create(root, f.path, f.text, f.mode)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, problem.New(problem.Unfinished, "cannot write %s: %w", f.path, err).WithHint("mend that and run it again; it keeps what it has written")
		}
		file := SetupFile{Path: f.path, Written: err == nil}
		if f.text == owners && !file.Written {
			file.Lines = missingLines(root, f.path, owners)
		}
		files = append(files, file)
	}
	return files, nil
}

func template(name string) string {
	text, _ := templates.ReadFile("templates/" + name) // each is embedded
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// ownersFile returns the one that GitHub uses. A new one in .github would silence one elsewhere.
func ownersFile(root *os.Root) string {
	for _, file := range []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"} {
		if _, err := root.Lstat(file); err == nil {
			return file
		}
	}
	return ".github/CODEOWNERS"
}

// missingLines returns the rules for paths that a code-owners file does not name yet.
func missingLines(root *os.Root, file, rules string) []string {
	text, _ := root.ReadFile(file) // one that cannot be read names none
	var missing []string
	for line := range strings.Lines(rules) {
		if pattern, _, _ := strings.Cut(line, " "); pattern != "#" && !strings.Contains("\n"+string(text), "\n"+pattern+" ") {
			missing = append(missing, strings.TrimSpace(line))
		}
	}
	return missing
}

func create(root *os.Root, name, text string, mode fs.FileMode) error {
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return errors.New(err.Error()) // a file in a folder's place is not one to leave alone
	}
	f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	if err = cmp.Or(err, f.Close()); err != nil {
		return errors.Join(err, root.Remove(name)) // half a file would be kept by the next run
	}
	return nil
}
