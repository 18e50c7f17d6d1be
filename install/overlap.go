package install

import "fmt"

// predecessors are the Pi packages that tabwire replaces, each with whether its tools are an opt-in set.
var predecessors = []struct {
	name   string
	hasSet bool
}{
	{"pi-search-on-your-browser", true},
	{"pi-browser-tools", true},
	{"pi-free-web-search", true},
	{"pi-agent-browser-native", false},
	{"browse97", true},
}

// DiagnoseOverlap reports the predecessors that Pi still loads.
func DiagnoseOverlap() []Check {
	var checks []Check
	for _, predecessor := range predecessors {
		for _, source := range piSources(predecessor.name) {
			fix := "Run `pi remove " + ShellWord(source) + "`."
			if predecessor.hasSet {
				fix += fmt.Sprintf(" To keep its tool names, run `/tabwire tools %s on` in Pi.", predecessor.name)
			}
			checks = append(checks, Check{
				Name: "Overlap", Verdict: Warn, Fix: fix,
				Detail: "Pi also loads " + predecessor.name + ". Its tools repeat ours, and where a name clashes ours starts with tabwire_.",
			})
		}
	}
	return checks
}
