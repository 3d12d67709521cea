// Trustwarden decides whether, and on what terms, a third-party skill, plugin,
// MCP server or GitHub Action gets installed.
package main

import (
	"trustwarden/internal/cli"
	_ "trustwarden/internal/cli/hugepage"
)

func main() {
	cli.PaceCollector()
	cli.Main()
}
