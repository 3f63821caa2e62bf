// Bench measures hookify inside Claude Code and as whole processes, and prints one Markdown table for each section. Every
// decision is checked, and the journal is enabled. Run bench/install and e2e/install first.
//
//	go run ./bench [-sections LIST] [-rows REGEXP] [-scale FACTOR]
//
// It exits 1 if a program returned a wrong result.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"hookify/e2e/agent"
	"hookify/e2e/scratch"
)

func main() {
	var names []string
	for _, s := range listSections() {
		names = append(names, s.name)
	}
	sectionList := flag.String("sections", strings.Join(names, ","), "run only the sections in this comma-separated `list`")
	rowPattern := flag.String("rows", "", "run only the rows whose name matches this `regexp`")
	scale := flag.Float64("scale", 1, "multiply the number of rounds by this `factor`")
	flag.Parse()

	sections, err := selectSections(strings.Split(*sectionList, ","), *rowPattern)
	if *scale <= 0 {
		err = errors.New("-scale must be positive")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	os.Exit(agent.RunOffline(buildPrograms, func(dir string) int { return runSections(dir, sections, *scale) }))
}

// selectSections returns the sections in names, with the rows that match rowPattern.
func selectSections(names []string, rowPattern string) (selected []section, err error) {
	pattern, err := regexp.Compile(rowPattern)
	if err != nil {
		return nil, err
	}
	sections := listSections()
	for _, name := range names {
		index := slices.IndexFunc(sections, func(s section) bool { return s.name == name })
		if index < 0 {
			return nil, fmt.Errorf("unknown section %q; -help lists the sections", name)
		}
		s := sections[index]
		s.rows = slices.DeleteFunc(slices.Clone(s.rows), func(r row) bool { return !pattern.MatchString(r.variants[0].name) })
		if len(s.rows) > 0 {
			selected = append(selected, s)
		}
	}
	if selected == nil {
		return nil, fmt.Errorf("no row matches %q", rowPattern)
	}
	return selected, nil
}

func buildPrograms(dir string) error {
	return scratch.InstallPackages(dir, "hookify/cmd/hookify", "hookify/bench/empty", "hookify/bench/peak")
}

// runSections prints each row as soon as it is measured, and returns the exit code.
func runSections(dir string, sections []section, scale float64) (exitCode int) {
	fmt.Printf("%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	for _, s := range sections {
		printHeading(os.Stdout, s)
		for _, r := range s.rows {
			measurements := measureRow(dir, r, max(1, int(float64(r.roundCount)*scale)))
			printRow(os.Stdout, r, measurements)
			if slices.ContainsFunc(measurements, measurement.hasFailed) {
				exitCode = 1
			}
		}
	}
	return exitCode
}
