package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"tabwire/e2e/rig"
)

// attempt is one tool's go at one job. It keeps what a model would write and read, and makes no call after the first error.
type attempt struct {
	*stage
	// session is tabwire's.
	session *rig.Agent
	// repo is the path in Gitea's API of a repository for this attempt, and file is where an export goes.
	repo, file    string
	calls         int
	written, read string
	err           error
}

func (a *attempt) call(arguments string, send func() (string, error)) {
	if a.err != nil {
		return
	}
	result, err := send()
	a.calls, a.written, a.read, a.err = a.calls+1, a.written+arguments+"\n", a.read+result+"\n", err
}

func (a *attempt) callTool(name string, arguments map[string]any, send func() (string, error)) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	a.err = errors.Join(a.err, encoder.Encode(arguments))
	a.call(name+" "+text.String(), send)
}

func (a *attempt) ours(tool string, arguments map[string]any) {
	a.callTool(tool, arguments, func() (string, error) { return a.session.Tool(tool, arguments) })
}

func (a *attempt) ourBatch(commands ...any) {
	a.ours("agent_browser", map[string]any{"args": append([]any{"batch", "--bail"}, commands...)})
}

func (a *attempt) theirs(args ...string) {
	a.call(shellLine(args), func() (string, error) { return a.agentBrowser(args...) })
}

func (a *attempt) theirBatch(commands ...string) {
	a.theirs(append([]string{"batch", "--bail"}, commands...)...)
}

// theirsToFile stands for a shell's redirection, after which the model reads nothing.
func (a *attempt) theirsToFile(args ...string) {
	a.call(shellLine(args)+" > "+a.file, func() (string, error) {
		text, err := a.agentBrowser(args...)
		return "", errors.Join(err, os.WriteFile(a.file, []byte(text), 0o600))
	})
}

// theirsThroughGrep stands for a shell's pipe, after which the model reads only the lines that match.
func (a *attempt) theirsThroughGrep(pattern string, args ...string) {
	a.call(shellLine(args)+" | grep -E '"+pattern+"'", func() (string, error) {
		text, err := a.agentBrowser(args...)
		return strings.Join(regexp.MustCompile(".*("+pattern+").*").FindAllString(text, -1), "\n"), err
	})
}

func shellLine(args []string) string {
	line := "agent-browser"
	for _, arg := range args {
		if strings.ContainsAny(arg, " (") {
			arg = `"` + strings.ReplaceAll(arg, `"`, `\"`) + `"`
		}
		line += " " + arg
	}
	return line
}

func (a *attempt) playwrightTool(tool string, arguments map[string]any) {
	a.callTool(tool, arguments, func() (string, error) { return callMCP(a.tuned, tool, arguments) })
}

// playwrightCode runs statements on the page p, which is how Playwright MCP batches.
func (a *attempt) playwrightCode(statements ...string) {
	a.playwrightTool("browser_run_code_unsafe", map[string]any{"code": "async p=>{" + strings.Join(statements, ";") + "}"})
}

// shown returns the words, and fails the attempt unless an earlier result had them.
func (a *attempt) shown(words string) string {
	if a.err == nil && !strings.Contains(a.read, words) {
		a.err = fmt.Errorf("%q was never shown in:\n%s", words, a.read)
	}
	return words
}

// ref returns the first ref that follows the words on a line of an earlier result.
func (a *attempt) ref(words string) string {
	if match := regexp.MustCompile(regexp.QuoteMeta(words) + `.*?ref=(e\d+)`).FindStringSubmatch(a.read); match != nil {
		return "@" + match[1]
	}
	return a.shown(words + " [ref]")
}

// byRole is Playwright's locator for a control that an earlier result named.
func (a *attempt) byRole(role, name string) string {
	a.shown(role + ` \"` + name)
	return "await p.getByRole('" + role + "',{name:'" + name + "'})"
}
