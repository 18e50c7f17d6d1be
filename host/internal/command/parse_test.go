package command

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"tabwire/bridge/home"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/fault"
)

func TestParse(t *testing.T) {
	for _, test := range []struct {
		words []string
		want  string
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
		invocation, err := Split(test.words)
		if err != nil {
			t.Errorf("Parse(%q): %v", test.words, err)
		} else if got := strings.Join(invocation.Words(), " "); got != test.want {
			t.Errorf("Parse(%q) = %s, want %s", test.words, got, test.want)
		}
	}
}

// With no browser, a line that got past every check would fail with no_browser instead.
func TestBadLinesAreRefusedBeforeTheBrowser(t *testing.T) {
	job := NewJob(home.Dir(t.TempDir()))
	for line, want := range map[string]string{
		"clik @e1":                            "bad_input: Did you mean `click`",
		"get":                                 "bad_input: get text TARGET",
		"fill #n --json=false":                "bad_input: needs one text",
		"click Sign in":                       "bad_input: too many arguments",
		"click @e1 --force":                   "bad_input: has no flag --force",
		"--interactive click @e1":             "bad_input: has no flag --interactive",
		"snapshot -d":                         "bad_input: needs a value",
		"snapshot -d deep":                    "bad_input: whole number",
		"click 'a:has-text(\"x\")'":           "bad_input: is not CSS",
		"click ''":                            "bad_input: is empty",
		"scroll sideways":                     "bad_input: up, down",
		"mouse move 1 NaN":                    "bad_input: not a number",
		"wait":                                "bad_input: exactly one",
		"wait 5 --text x":                     "bad_input: exactly one",
		"wait 5 --state hidden":               "bad_input: only with a target",
		"wait --url ''":                       "bad_input: is empty",
		"wait 99999999":                       "bad_input: whole number",
		"find text a --name b":                "bad_input: only with `find role`",
		"find label a fill":                   "bad_input: takes text after",
		"find nth 2":                          "bad_input: index and a selector",
		"form Email":                          "bad_input: FIELD=VALUE",
		`form '{"a": ["b"]}'`:                 "bad_input: one JSON object",
		"tab new --label t3":                  "bad_input: A label",
		"eval -b !!":                          "bad_input: base64",
		"open javascript:alert(1)":            "bad_input: refused",
		"batch back 'batch back'":             "bad_input: Command 2",
		"diff snapshot":                       "not_found: no earlier snapshot",
		"clipboard read":                      "unsupported: `clipboard` is not supported",
		"get cdp-url":                         "unsupported: no debugging port",
		"record start a.webm --contact-sheet": "unsupported: screenshot",
		"record start a.mp4":                  "bad_input: .webm or .gif",
		"record start a.gif --fps 0":          "bad_input: --fps",
		"--allowed-domains a.test open a.io":  "unsupported: would not be enforced",
		"--cdp 9222 snapshot":                 "unsupported: running browser",
		"back":                                "no_browser: needs a browser",
	} {
		typed, _ := argv.Split(line)
		err := runLine(t, job, Env{}, typed...)
		code, words, _ := strings.Cut(want, ": ")
		if err == nil || fault.CodeOf(err) != fault.Code(code) || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %s: %v, want %s", line, fault.CodeOf(err), err, want)
		}
	}
}

func TestTableIsConsistent(t *testing.T) {
	for _, command := range grammar.Specs {
		for _, name := range append([]string{command.Name}, command.Aliases...) {
			if grammar.Find(name) != command || fault.Is(grammar.Unknown(name), fault.Unsupported) {
				t.Errorf("%s is taken twice, or is also refused", name)
			}
		}
		seen := map[string]bool{"-": false}
		for _, flag := range slices.Concat(command.Flags, globalFlags) {
			// As in agent-browser, `wait` has a --state of its own.
			if seen["--"+flag.Name] && command.Name+" "+flag.Name != "wait state" || seen["-"+flag.Short] {
				t.Errorf("%s has --%s twice", command.Name, flag.Name)
			}
			seen["--"+flag.Name], seen["-"+flag.Short] = true, flag.Short != ""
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

func TestAPathThatIsAwaitedIsNotFoundInAQuery(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"**/done", "https://shop.test/login?next=/done"}:                                 false,
		{"/done", "https://shop.test/login?next=/done&lang=en"}:                           false,
		{"**/done", "https://shop.test/#/login?next=/done"}:                               false,
		{"https://shop.test/cart", "https://id.test/authorize?to=https://shop.test/cart"}: false,
		{"**/done", "https://shop.test/done?from=/login"}:                                 true,
		{"**/done", "https://shop.test/?lang=en#/done"}:                                   true,
		{"**/search*", "https://shop.test/search?q=a/b#top"}:                              true,
		{"/cart/", "https://shop.test/cart/7"}:                                            true,
		{"next=/done", "https://shop.test/login?next=/done"}:                              true,
		{"**/login?next=*", "https://shop.test/login?next=/done"}:                         true,
		{"paid", "https://shop.test/order?status=paid"}:                                   true,
	} {
		if got := regexp.MustCompile(destinationPattern(pair[0])).MatchString(pair[1]); got != want {
			t.Errorf("%s matches %s: %v, want %v", pair[0], pair[1], got, want)
		}
	}
}

// Any line either parses, and then means the same when spelt out again, or is refused as the caller's mistake.
func FuzzParse(f *testing.F) {
	for _, command := range grammar.Specs {
		f.Add(strings.ReplaceAll(command.FullUsage(), " ", "\n"))
		// An argument that spells the rest of a longer command's name.
		for _, name := range append([]string{command.Name}, command.Aliases...) {
			for _, longer := range grammar.Below(command.Name) {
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
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Split(line, "\n")
		first, err := Split(words)
		if err != nil {
			if !fault.Is(err, fault.BadInput, fault.Unsupported) {
				t.Fatalf("%q: %v", words, err)
			}
			return
		}
		again, err := Split(first.Words())
		if err != nil || again.Entry != first.Entry || !slices.Equal(again.Args, first.Args) || !slices.Equal(again.Words(), first.Words()) {
			t.Fatalf("%q became %q, which parses to %+v, %v", words, first.Words(), again, err)
		}
		if slices.ContainsFunc(words, func(word string) bool { return strings.ContainsAny(word, `/\~`) }) {
			return // a path could name a real file
		}
		if _, err := job.Run(t.Context(), Env{Pages: onePage{}}, first); fault.Is(err, fault.Internal) {
			t.Fatalf("%q: %v", words, err)
		}
	})
}

func runLine(t *testing.T, job *Job, env Env, words ...string) error {
	t.Helper()
	invocation, err := Split(words)
	if err == nil {
		_, err = job.Run(t.Context(), env, invocation)
	}
	return err
}
