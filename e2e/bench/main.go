// Command bench measures tabwire beside its peers, and exits 1 if a target is missed. Each measure has its own file.
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"text/tabwriter"

	"tabwire/e2e/rig"
)

var corpusFolder = flag.String("corpus", rig.Root("..", "shared"), "the folder that holds corpus/ and sites/")

// row is one line of the report. One without a target is only for comparison.
type row struct {
	measure, ours, peers, ratio, target string
	met                                 bool
}

var measures = []struct {
	name string
	run  func() ([]row, error)
}{
	{"reading", onStage(readingTime)},
	{"acting", onStage(actingTime)},
	{"jobs", onStage(wholeJobs)},
	{"definitions", onStage(definitionTokens)},
	{"conversion", conversionCPU},
	{"pdf", pdfTime},
	{"research", researchTime},
	{"site", siteTime},
	{"large-snapshot", snapshotGrowth},
	{"large-table", denseTableCost},
	{"memory", hostMemory},
	{"process", processStart},
	{"startup", piStartup},
}

func main() {
	only := flag.String("only", "", "a regular expression for the names of the measures to run")
	flag.Parse()
	chosen, err := regexp.Compile(*only)
	if err != nil {
		fmt.Fprintln(os.Stderr, "-only:", err)
		os.Exit(2)
	}
	report := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(report, "measure\tours\tratio\ttarget\tmet?\tpeers")
	ran, failed := false, false
	for _, measure := range measures {
		if !chosen.MatchString(measure.name) {
			continue
		}
		ran = true
		rows, err := measure.run()
		if err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", measure.name, err)
			failed = true
		}
		for _, r := range rows {
			var verdict string
			switch {
			case r.met:
				verdict = "yes"
			case r.target != "":
				verdict, failed = "NO", true
			}
			fmt.Fprintf(report, "%s\t%s\t%s\t%s\t%s\t%s\n", r.measure, r.ours, r.ratio, r.target, verdict, r.peers)
		}
	}
	if !ran {
		fmt.Fprintf(os.Stderr, "no measure matches %q\n", *only)
		os.Exit(2)
	}
	if report.Flush() != nil || failed {
		os.Exit(1)
	}
}
