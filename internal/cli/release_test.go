package cli_test

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/rogpeppe/go-internal/testscript"
)

// released holds what 0.1.0 wrote, accepted and exported. Users have those files,
// so -update leaves this folder alone: when a test of it fails, mend the code.
const released = "testdata/release-0.1"

// TestReleasedFilesStillOpen runs scripts that have commit and exits, as in TestScripts, and:
//
//	unescape FILE...  turn Go's escapes, such as \x00, into their bytes
func TestReleasedFilesStillOpen(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: released,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir+"/.home")
			for _, folder := range []string{"CONFIG", "STATE", "CACHE"} {
				env.Setenv("XDG_"+folder+"_HOME", env.WorkDir+"/"+strings.ToLower(folder))
			}
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			// The fixtures name commits, so each must get the same hash in every run.
			env.Setenv("GIT_AUTHOR_DATE", "1700000000 +0000")
			env.Setenv("GIT_COMMITTER_DATE", "1700000000 +0000")
			return os.Mkdir(env.Getenv("HOME"), 0o755)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"commit": commit, "exits": exits, "unescape": unescape},
	})
}

func unescape(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		text, err := strconv.Unquote(`"` + strings.NewReplacer("\n", `\n`, `"`, `\"`).Replace(ts.ReadFile(file)) + `"`)
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o644))
	}
}

func TestNothingReleasedIsGone(t *testing.T) {
	for file, list := range map[string]func(*testing.T) []string{
		"go-names.txt": goNames, "commands.txt": commandsAndFlags, "rules.txt": ruleIDs, "json-keys.txt": jsonKeys,
	} {
		t.Run(file, func(t *testing.T) {
			now := list(t)
			then, err := os.ReadFile(path.Join(released, "surface", file))
			if err != nil {
				t.Fatal(err)
			}
			for name := range strings.SplitSeq(strings.TrimSpace(string(then)), "\n") {
				if !slices.Contains(now, name) {
					t.Errorf("%q was released, and is gone", name)
				}
			}
		})
	}
}

// goNames asks the compiler's export data, in which an alias has the fields and methods of what it stands for.
func goNames(t *testing.T) (names []string) {
	load := importer.ForCompiler(token.NewFileSet(), "gc", func(pkg string) (io.ReadCloser, error) {
		file, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", pkg).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(file)))
	})
	for _, folder := range []string{"ledger", "redflags", "references", "revet", "scanners", "terms", "vet"} {
		// Listing the folder tells the test cache that the result depends on it.
		if _, err := os.ReadDir("../../" + folder); err != nil {
			t.Fatal(err)
		}
		pkg, err := load.Import("trustwarden/" + folder)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			object := pkg.Scope().Lookup(name)
			if !object.Exported() {
				continue
			}
			names = append(names, folder+"."+name)
			if _, ok := object.(*types.TypeName); ok {
				for _, member := range members(object.Type()) {
					names = append(names, folder+"."+name+"."+member)
				}
			}
		}
	}
	return names
}

// members lists a type's exported fields and methods, with those that it embeds.
func members(typ types.Type) (names []string) {
	for _, receiver := range []types.Type{typ, types.NewPointer(typ)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			names = append(names, method.Obj().Name()+"()")
		}
	}
	if pointer, ok := typ.Underlying().(*types.Pointer); ok {
		typ = pointer.Elem()
	}
	if fields, ok := typ.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			names = append(names, field.Name())
			if field.Embedded() {
				names = append(names, members(field.Type())...)
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !token.IsExported(name) })
}

func offered(words ...string) []string {
	list, _ := run(append([]string{"__complete"}, words...)...)
	return strings.Fields(list)
}

func commandsAndFlags(*testing.T) (names []string) {
	commands := append(offered(""), "")
	for _, word := range offered("gate", "") {
		commands = append(commands, "gate "+word)
	}
	for _, command := range commands {
		words := strings.Fields("trustwarden " + command)
		names = append(names, strings.Join(words, " "))
		for _, flag := range offered(append(words[1:], "-")...) {
			names = append(names, strings.Join(words, " ")+" "+flag)
		}
	}
	return names
}

func ruleIDs(*testing.T) []string { return offered("rules", "") }

// jsonKeys gives each key by its path in a document, so that the schema's inner definitions are free to move.
func jsonKeys(t *testing.T) (keys []string) {
	root, err := readSchema()
	if err != nil {
		t.Fatal(err)
	}
	var walk func(at string, s *jsonschema.Schema, within []string)
	walk = func(at string, s *jsonschema.Schema, within []string) {
		if s == nil {
			return
		}
		if def := defName(s); def != "" && !slices.Contains(within, def) {
			walk(at, root.Defs[def], append(within, def))
		}
		for key, inner := range s.Properties {
			keys = append(keys, at+"."+key)
			walk(at+"."+key, inner, within)
		}
		for _, branch := range slices.Concat(s.AllOf, s.AnyOf, s.OneOf) {
			walk(at, branch, within)
		}
		walk(at+"[]", s.Items, within)
		walk(at+".*", s.AdditionalProperties, within)
	}
	for _, mode := range root.OneOf {
		walk(defName(mode), mode, nil)
	}
	return keys
}
