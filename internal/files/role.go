package files

import (
	"path"
	"strings"

	"trustwarden/ledger"
)

// startingRole is what a file counts for if nothing reaches it.
func startingRole(f *File) ledger.Role {
	base := strings.ToLower(path.Base(f.File))
	switch {
	case f.ForDevelopment(""):
		return ledger.Dev
	case f.Lang != "", f.Class == ledger.Executable, f.Class == ledger.Bytecode, f.Class == ledger.Submodule:
		return ledger.Dormant
	case isProse(base):
		return ledger.Doc
	case f.Exec && f.Class == ledger.Text && path.Ext(base) == "": // a shell runs it without a shebang
		return ledger.Dormant
	}
	return ledger.Asset
}

// ForDevelopment reports whether the part of f's path below the folder dir makes it
// a test, a fixture, or a file for CI or the build. What dir is called does not count.
func (f *File) ForDevelopment(dir string) bool {
	folder, base := path.Split(strings.ToLower(strings.TrimPrefix(f.File, dir+"/")))
	if f.Class == ledger.Submodule {
		folder += base
	}
	return inDevFolder(folder) || isTestName(base) && f.Class != ledger.Text || isBuildName(base)
}

func inDevFolder(dir string) bool {
	for part := range strings.SplitSeq(dir, "/") {
		switch strings.Trim(part, "_") {
		case "test", "tests", "spec", "testdata", "test-data", "test_data", "fixture", "fixtures", "test-fixtures", "mocks",
			"snapshots", "e2e", "eval", "evals", "bench", "benches", "benchmarks",
			".github", ".gitlab", ".circleci", ".buildkite", ".ci", ".husky", ".githooks", ".devcontainer":
			return true
		}
	}
	return false
}

func isTestName(base string) bool {
	stem := strings.TrimSuffix(base, path.Ext(base))
	switch stem[strings.LastIndexAny(stem, "._-")+1:] {
	case "test", "tests", "conftest":
		return true
	}
	return strings.HasPrefix(stem, "test_") || strings.HasPrefix(stem, "test-") || path.Ext(base) == ".bats" ||
		strings.HasSuffix(stem, ".spec") || strings.HasSuffix(stem, "_spec") || strings.HasSuffix(stem, ".bench")
}

func isBuildName(base string) bool {
	if isMarkdown(base) {
		return false
	}
	stem, rest, _ := strings.Cut(strings.TrimPrefix(base, "."), ".")
	switch stem {
	case "makefile", "gnumakefile", "justfile", "rakefile", "jenkinsfile", "taskfile", "gulpfile", "gruntfile", "noxfile",
		"dockerfile", "containerfile", "docker-compose", "gitlab-ci", "travis", "azure-pipelines", "goreleaser",
		"pre-commit-config", "eslintrc", "prettierrc", "tsconfig":
		return true
	case "eslint", "prettier", "jest", "vitest", "vite", "rollup", "webpack", "tsup", "tsdown", "esbuild", "babel",
		"playwright", "postcss", "tailwind", "commitlint":
		return strings.HasPrefix(rest, "config.") || strings.HasPrefix(rest, "setup.")
	}
	return false
}

func isMarkdown(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".mdx", ".mdc", ".markdown":
		return true
	}
	return false
}

// IsPage reports whether a file's extension is one of running text.
func IsPage(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".txt", ".rst", ".adoc", ".asciidoc", ".org":
		return true
	}
	return isMarkdown(file)
}

func isProse(base string) bool {
	switch base {
	case "readme", "license", "licence", "copying", "notice", "changelog", "changes", "authors":
		return true
	}
	return IsPage(base)
}

func isConfig(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".json", ".jsonc", ".json5", ".code-workspace", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".properties",
		".lock", ".env", ".npmrc", ".yarnrc":
		return true
	}
	return false
}
