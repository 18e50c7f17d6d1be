//go:build apps

package apps

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

const mainArea = "[role=main]"

// loaded waits for the text. On a busy machine, JupyterLab takes longer to start than `wait` allows by default.
func (a agent) loaded(text string) {
	a.Helper()
	a.OK("wait", "--text", text, "--timeout", "80000")
}

// editor waits for the one editor of the open document, and returns its ref.
func (a agent) editor() string {
	a.Helper()
	a.OK("wait", mainArea+" [role=textbox]")
	return a.Ref(a.OK("snapshot", "-i", "-s", mainArea), "textbox")
}

func (a agent) save() {
	a.Helper()
	a.OK("click", "File")
	a.OK("find", "role", "menuitem", "click", "--name", "Save All")
}

func TestJupyterEditsAndSavesALongFile(t *testing.T) {
	j := sharedJupyter(t)
	var lines strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&lines, "%sline %d (of many)\n", strings.Repeat("  ", i%4), i)
		if i%10 == 0 {
			lines.WriteString("\n\tafter a tab, and before a space \n")
		}
	}
	before := lines.String()
	j.write(t, "long.txt", before)
	a := j.open(t, "/tree/long.txt")
	a.loaded("line 1 (of many)")
	editor := a.editor()
	held := a.OK("get", "value", editor, "--max-output", "0") + "\n"
	sameText(t, "the editor", held, before)

	a.Says(strings.TrimSpace(before), "read", "--full", "--max-output", "0")

	saves := func(want string) {
		t.Helper()
		a.save()
		rig.Eventually(t, "the file changes", func() bool { return j.read(t, "long.txt") != before })
		before = j.read(t, "long.txt")
		sameText(t, "the saved file", before, want)
	}
	const added = "if done:\n    stop()\n"
	a.Says("✓", "type", editor, added)
	saves(held + added)

	edited := strings.Replace(held, "line 1500 (of many)", "the middle, «edited»", 1)
	rig.Contains(t, a.pipe(edited, "fill", editor, "--stdin"), "✓")
	saves(edited)
}

func TestJupyterIsReadWithoutItsHiddenTabs(t *testing.T) {
	j := sharedJupyter(t)
	j.write(t, "herons.txt", "Herons wade.\n")
	j.write(t, "terns.txt", "Terns dive.\n")
	a := j.open(t, "/tree/herons.txt")
	a.loaded("Herons wade.")
	a.OK("dblclick", "terns.txt")
	a.loaded("Terns dive.")
	text := a.Says("Terns dive.", "read")
	rig.Contains(t, text, `"herons.txt" is not shown`)
	rig.Lacks(t, text, "Herons wade.")
	rig.Lacks(t, a.Says("Terns dive.", "get", "text", mainArea), "Herons wade.")
}

func TestJupyterRunsANotebookCell(t *testing.T) {
	j := sharedJupyter(t)
	j.write(t, "sums.ipynb", `{"nbformat": 4, "nbformat_minor": 5,
		"metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
		"cells": [{"id": "first", "cell_type": "code", "metadata": {}, "source": "pass", "outputs": [], "execution_count": null}]}`)
	a := j.open(t, "/tree/sums.ipynb")
	a.loaded("| Idle")

	const program = "def times(n):\n    return n * 7\n\nfor i in (5, 6):\n    print(\"got\", times(i))"
	const output = "got 35\ngot 42\n"
	a.Says("✓", "fill", a.editor(), program)
	a.OK("press", "Shift+Enter")
	a.OK("wait", "--text", "got 42")
	rig.Contains(t, a.OK("read"), program, output)

	a.save()
	var notebook struct {
		Content struct {
			Cells []struct {
				Source  string
				Runs    int `json:"execution_count"`
				Outputs []struct{ Text string }
			}
		}
	}
	rig.Eventually(t, "the notebook is saved", func() bool {
		j.call(t, http.MethodGet, "/api/contents/sums.ipynb", nil, &notebook)
		return len(notebook.Content.Cells[0].Outputs) > 0
	})
	cell, printed := notebook.Content.Cells[0], ""
	for _, part := range cell.Outputs {
		printed += part.Text
	}
	if cell.Source != program || cell.Runs != 1 || printed != output {
		t.Errorf("the cell is %+v", cell)
	}
}

func TestJupyterRunsATerminalCommandOnce(t *testing.T) {
	j := sharedJupyter(t)
	a := j.open(t, "")
	a.loaded("Markdown File")
	a.OK("find", "role", "button", "click", "--name", "Terminal", "--exact")
	a.OK("wait", "--text", prompt)

	// The echo of the command does not hold its output, which comes after the step has ended.
	a.Says("✓", "type", "Terminal input", "echo ran >> runs.txt; sleep 2; echo total $((6 * 7))")
	a.OK("press", "Enter")
	a.OK("wait", "--text", "total 42")
	a.Says("\ntotal 42\n", "get", "text", "Terminal input")
	a.Says("draws on a canvas", "read")
	sameText(t, "the record of runs", j.read(t, "runs.txt"), "ran\n")
}
