package command

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tabwire/bridge/home"
	"tabwire/host/internal/fault"
)

func TestParse(t *testing.T) {
	for _, test := range []struct {
		argv []string
		want string
	}{
		{[]string{"goto", "example.com"}, "open -- example.com"},
		{[]string{"--json", "get", "text", "@e1"}, "get text --json=true -- @e1"},
		{[]string{"-i", "snapshot", "-d", "2", "--selector=#main", "--json", "false"}, "snapshot --depth=2 --interactive=true --json=false --selector=#main --"},
		{[]string{"fill", "#n", "-5", "- a list", "new"}, "fill -- #n -5 - a list new"},
		{[]string{"fill", "#n", "--", "--json"}, "fill -- #n --json"},
		{[]string{"wait", "--text", "--done--"}, "wait --text=--done-- --"},
		{[]string{"tab", "new", "--label", "close"}, "tab new --label=close --"},
		{[]string{"tab", "--", "close"}, "tab -- close"},
		{[]string{"storage", "local", "--", "clear"}, "storage local -- clear"},
		{[]string{"--", "tab", "close"}, "tab close --"},
		{[]string{"tab", "t2"}, "tab -- t2"},
		{[]string{"agent-browser", "back"}, "back --"},
		{[]string{`click "Sign in"`}, "click -- Sign in"},
		{[]string{"get", "--help", "--timeout", "1"}, "help -- get"},
		{[]string{"-V"}, "version --"},
		{nil, "help --"},
	} {
		invocation, err := Parse(test.argv)
		if err != nil {
			t.Errorf("Parse(%q): %v", test.argv, err)
		} else if got := strings.Join(invocation.Line(), " "); got != test.want {
			t.Errorf("Parse(%q) = %s, want %s", test.argv, got, test.want)
		}
	}
}

// With no browser, a line that got past every check would fail with no_browser instead.
func TestBadLinesAreRefusedBeforeTheBrowser(t *testing.T) {
	job := NewJob(home.Dir(t.TempDir()))
	for line, want := range map[string]string{
		"clik @e1":                           "bad_input: Did you mean `click`",
		"get":                                "bad_input: get text TARGET",
		"fill #n --json=false":               "bad_input: needs more arguments",
		"click Sign in":                      "bad_input: too many arguments",
		"click @e1 --force":                  "bad_input: has no flag --force",
		"--interactive click @e1":            "bad_input: has no flag --interactive",
		"snapshot -d":                        "bad_input: needs a value",
		"snapshot -d deep":                   "bad_input: whole number",
		"click 'a:has-text(\"x\")'":          "bad_input: is not CSS",
		"click ''":                           "bad_input: is empty",
		"scroll sideways":                    "bad_input: up, down",
		"mouse move 1 NaN":                   "bad_input: not a number",
		"wait":                               "bad_input: exactly one",
		"wait 5 --text x":                    "bad_input: exactly one",
		"wait 5 --state hidden":              "bad_input: only with a target",
		"wait 99999999":                      "bad_input: whole number",
		"find text a --name b":               "bad_input: only with `find role`",
		"find label a fill":                  "bad_input: takes text after",
		"find nth 2":                         "bad_input: index and a selector",
		"form Email":                         "bad_input: FIELD=VALUE",
		`form '{"a": ["b"]}'`:                "bad_input: one JSON object",
		"tab new --label t3":                 "bad_input: A label",
		"eval -b !!":                         "bad_input: base64",
		"open javascript:alert(1)":           "bad_input: refused",
		"batch back 'batch back'":            "bad_input: Command 2",
		"diff snapshot":                      "not_found: no earlier snapshot",
		"clipboard read":                     "unsupported: `clipboard` is not supported",
		"get cdp-url":                        "unsupported: no debugging port",
		"record start --fps 5":               "unsupported: screenshot",
		"--allowed-domains a.test open a.io": "unsupported: would not be enforced",
		"--cdp 9222 snapshot":                "unsupported: running browser",
		"back":                               "no_browser: needs a browser",
	} {
		argv, _ := splitLine(line)
		_, err := job.Run(context.Background(), Env{}, argv, "")
		code, words, _ := strings.Cut(want, ": ")
		if err == nil || fault.CodeOf(err) != fault.Code(code) || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %s: %v, want %s", line, fault.CodeOf(err), err, want)
		}
	}
}

func TestTableIsConsistent(t *testing.T) {
	for _, command := range allCommands() {
		for _, name := range append([]string{command.Name}, command.Aliases...) {
			if lookUp(name) != command || refusedCommands[name] != "" {
				t.Errorf("%s is taken twice, or is also refused", name)
			}
		}
		seen := map[string]bool{"-": false}
		for _, flag := range slices.Concat(command.Flags, globalFlags) {
			if seen["--"+flag.Name] || seen["-"+flag.Short] {
				t.Errorf("%s has --%s twice", command.Name, flag.Name)
			}
			seen["--"+flag.Name], seen["-"+flag.Short] = true, flag.Short != ""
		}
	}
}

func TestSplitLine(t *testing.T) {
	words, err := splitLine(` fill  ul>li#a[name="q"] O'Brien "say \"hi\"" 'C:\dir' "" `)
	if want := []string{"fill", `ul>li#a[name="q"]`, "O'Brien", `say "hi"`, `C:\dir`, ""}; err != nil || !slices.Equal(words, want) {
		t.Errorf("got %q, %v", words, err)
	}
	if _, err := splitLine(`click "Sign in`); !fault.Is(err, fault.BadInput) {
		t.Errorf("an open quote gave %v", err)
	}
}

func TestParseTarget(t *testing.T) {
	for typed, want := range map[string]string{
		"@e3": "&{3}", "e3": "&{3}", "[ref=e3]": "&{3}", "e3x": "&{e3x}", "xpath=//a": "&{//a}", "(//a)[1]": "&{(//a)[1]}",
		`text="A=B"`: "&{A=B}", "a[href=x]": "&{a[href=x]}",
	} {
		target, err := ParseTarget(typed)
		if got := fmt.Sprint(target.GetBy()); err != nil || got != want {
			t.Errorf("ParseTarget(%q) = %s, %v", typed, got, err)
		}
	}
}

func TestGlobPattern(t *testing.T) {
	const url = "https://shop.test/cart/done?id=1"
	for glob, want := range map[string]bool{
		"**/done": true, "*/cart/*": true, "/cart": true, "https://shop.test/**": true, "done?id=1": true,
		"**/cart": false, "https://shop.test/done*": false, "shop.tes.": false,
	} {
		if got := regexp.MustCompile(globPattern(glob)).MatchString(url); got != want {
			t.Errorf("%s matches: %v, want %v", glob, got, want)
		}
	}
}

// Any line either parses, and then means the same when spelt out again, or is refused as the caller's mistake.
func FuzzParse(f *testing.F) {
	for _, command := range allCommands() {
		f.Add(strings.ReplaceAll(command.usage(), " ", "\n"))
		// An argument that spells the rest of a longer command's name.
		for _, name := range append([]string{command.Name}, command.Aliases...) {
			for _, longer := range below(command.Name) {
				f.Add(strings.ReplaceAll(name+strings.TrimPrefix(longer.Name, command.Name), " ", "\n"))
			}
		}
	}
	f.Add("storage\nlocal\nget\nclear")
	f.Add("tab\n--\nclose")
	f.Add("--json\nfind\nnth\n1\na\nfill\n--\n-x")
	f.Add("form\n{\"a\":1}")
	f.Add("batch\nclick 'a b'\nwait -t x")
	job := NewJob(home.Dir(f.TempDir()))
	load := func(context.Context, string, bool) (*Article, error) { return &Article{}, nil }
	f.Fuzz(func(t *testing.T, line string) {
		argv := strings.Split(line, "\n")
		first, err := Parse(argv)
		if err != nil {
			if !fault.Is(err, fault.BadInput, fault.Unsupported) {
				t.Fatalf("%q: %v", argv, err)
			}
			return
		}
		again, err := Parse(first.Line())
		if err != nil || again.Command != first.Command || !slices.Equal(again.Args, first.Args) || !maps.Equal(again.flags, first.flags) {
			t.Fatalf("%q became %q, which parses to %+v, %v", argv, first.Line(), again, err)
		}
		if slices.ContainsFunc(argv, func(word string) bool { return strings.ContainsAny(word, `/\~`) }) {
			return // a path could name a real file
		}
		if _, err := job.Run(context.Background(), Env{Load: load}, argv, ""); fault.Is(err, fault.Internal) {
			t.Fatalf("%q: %v", argv, err)
		}
	})
}
