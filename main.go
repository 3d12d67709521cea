// Trustwarden decides whether, and on what terms, a third-party skill, plugin,
// MCP server or GitHub Action gets installed.
package main

import (
	"trustwarden/internal/cli"
)

func main() {
	cli.PaceCollector()
	cli.Main()
}
