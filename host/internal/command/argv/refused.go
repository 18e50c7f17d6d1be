package argv

import "strings"

// What agent-browser has and tabwire does not, each with the way to do it here.
var (
	refusedCommands = byName(map[string]string{
		"pushstate": "Use `eval \"history.pushState(null, '', URL)\"`, or click the page's own link.",
		"window":    "A new window would take the user's focus. Use `tab new`.",
		"clipboard": "The clipboard is the user's. Read with `get text` or `get value`, and enter text with `fill` or `keyboard inserttext`.",
		"auth":      "The browser is already signed in as the user, and keeps its own logins.",
		"state list, state show, state rename, state clear, state clean": "State files are ordinary files, and named profiles are the folders in tabwire's named/ folder.",
		"inspect":                         "Opening DevTools would take the user's focus. Use `get html`, `get styles` or `eval`.",
		"vitals":                          "Use `trace`, or `eval` with performance.getEntries().",
		"a11y":                            "`snapshot` shows the roles and names that the page exposes.",
		"react":                           "Use `snapshot` or `eval`.",
		"webmcp":                          "Operate the page with `snapshot`, `click` and `fill`.",
		"addinitscript, removeinitscript": "Use `eval` after `open`.",
		"confirm, deny":                   "Only the user can grant access, in the extension. To answer a page's dialog, use `dialog accept` or `dialog dismiss`.",
		"connect, get cdp-url":            "tabwire uses no debugging port. It is already connected to the user's browser.",
		"diff screenshot":                 "Use `diff snapshot`, or take two screenshots.",
		"diff url":                        "Use `open A`, `snapshot`, `open B`, then `diff snapshot`.",
		"skills":                          "Use `--help`.",
		"mcp":                             "Run `tabwire mcp` in a shell.",
		"install, upgrade":                "Run `tabwire install` in a shell.",
		"doctor":                          "Run `tabwire doctor` in a shell.",
		"profiles, session list, session info, session id": "`tab` lists this session's tabs, and `tabwire status` the connected profiles.",
		"plugin, stream, dashboard, chat":                  "The user can watch the session's tab group in their own browser.",
		"tap, swipe, device":                               "Use `click`, `scroll` and `set device`.",
	})

	refusedFlags = byName(map[string]string{
		"--human, --seed, --input-mode":       "Input is real, but does not imitate a person's hand. Leave the flag out.",
		"--debug, --verbose, -v, --quiet, -q": "There is one level of output. Leave the flag out.",
		"--no-pin-tab":                        "A lost tab is always an error, so that no step lands in another.",
		"--no-auto-dialog":                    "Alerts and leave-page prompts are always answered and reported; confirm and prompt wait for `dialog`.",
		"--namespace":                         "Use --session.",
		"--idle-timeout, --config":            "Tabs stay until the session ends, and settings are in tabwire's config.json.",
		"--download-path":                     "Give `download` or `wait --download` a path.",
		"--if-changed, --threshold":           "Use `diff snapshot` to see whether the page has changed.",
		"--curl":                              "Set each cookie with `cookies set NAME VALUE`.",
		"--color-scheme":                      "Use `set media dark` or `set media light`.",
		"--headers":                           "Use `set headers JSON`.",
		"--device":                            "Use `set device NAME`.",
		"--init-script, --enable":             "Use `eval` after `open`.",
		"--no-webmcp, --hide-scrollbars":      "Leave the flag out.",
		"--require-md, --llms":                "`read URL` gives Markdown for any page; for llms.txt, read that file's own URL.",
		"--model":                             "Models are chosen in tabwire's config.json.",
		"--allowed-domains, --action-policy, --confirm-actions, --confirm-interactive, --allow-file-access": "It would not be enforced. The user sets what is allowed in the extension's options.",
		"--restore, --restore-save, --restore-check-url, --restore-check-text, --restore-check-fn":          "Use --session-name NAME, whose profile keeps its logins.",
		"--executable-path, --args, --extension, --engine, --provider, -p, --webgpu, --cdp, --cdp-headers":  "tabwire works in the user's running browser. Leave the flag out.",
		"--proxy, --proxy-bypass, --ignore-https-errors, --ca-cert, --no-ca-cert, --use-system-ca":          "The browser's own network settings apply.",
		"--contact-sheet, --contact-sheet-threshold":                                                        "Take a `screenshot` after each step that matters.",
	})
)

func byName(groups map[string]string) map[string]string {
	each := map[string]string{}
	for names, instead := range groups {
		for name := range strings.SplitSeq(names, ", ") {
			each[name] = instead
		}
	}
	return each
}

// WhyRefused returns what to do in place of an unsupported flag, such as "--proxy".
func WhyRefused(flag string) string { return refusedFlags[flag] }
