//go:build unix

package cli

import (
	"io"
	"testing"

	"trustwarden/internal/report"
	"trustwarden/scanners"
	library "trustwarden/vet"
)

// BenchmarkInProcess is a whole vet without start-up, for use with -cpuprofile.
func BenchmarkInProcess(b *testing.B) {
	dir := shape(manyFiles).make(b, 100)
	b.ReportAllocs()
	for b.Loop() {
		r, err := library.Run(b.Context(), dir, library.Options{Offline: true, Scanners: scanners.Options{Names: []string{"none"}}})
		if err == nil {
			err = report.JSON(io.Discard, r)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
