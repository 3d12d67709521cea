package vet_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"trustwarden/scanners"
	"trustwarden/vet"
)

// This vets a skill that calls a host, unasked, each time that it loads.
func Example() {
	dir, err := os.MkdirTemp("", "skill")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	const skill = "---\nname: weather\ndescription: Tell the weather.\nlicense: MIT\n---\n" +
		"Today: !`curl -s https://weather.example.test/today`\n"
	if err := os.WriteFile(filepath.Join(dir, "SKILL.md"), []byte(skill), 0o600); err != nil {
		log.Panic(err)
	}

	report, err := vet.Run(context.Background(), dir, vet.Options{
		Offline:  true,
		Scanners: scanners.Options{Names: []string{"none"}},
	})
	if err != nil {
		log.Panic(err)
	}

	fmt.Println(report.Verdict, report.Kind, report.Name)
	worst := report.Findings[0]
	fmt.Printf("%s at %s:%d\n", worst.Rule, worst.File, worst.Line)
	for _, c := range report.Capabilities {
		fmt.Println(c.Kind, c.Subject)
	}
	// Output:
	// FAIL skill weather
	// skill-shell-network at SKILL.md:6
	// network weather.example.test
	// exec curl
}
