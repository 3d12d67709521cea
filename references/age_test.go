package references_test

import (
	"testing"
	"time"

	"trustwarden/references"
)

func TestAReferenceGoesStaleAfterNinetyDays(t *testing.T) {
	for i, age := range references.Ages(time.Now()) {
		checked, err := time.Parse(time.DateOnly, age.Checked)
		if err != nil || checked.IsZero() {
			t.Fatalf("%s has no date: %v", age.Name, err)
		}
		if references.Ages(checked.AddDate(0, 0, 90))[i].Stale || !references.Ages(checked.AddDate(0, 0, 91))[i].Stale {
			t.Errorf("%s does not turn on day 91", age.Name)
		}
	}
}
