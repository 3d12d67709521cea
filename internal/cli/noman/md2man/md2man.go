// Package md2man takes the place of the Markdown renderer that urfave/cli links
// for App.ToMan. We print no man page, and the renderer's tables would be built
// at every start. A build tag does the same, but a plain "go install" sets none.
package md2man

// Render is reached only through App.ToMan.
func Render([]byte) []byte {
	panic("man pages are left out of this build: see the replace line in go.mod")
}
