package notebook

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tabwire/host/internal/fault"
)

const sample = `{"cells": [
	{"cell_type": "markdown", "source": ["# Tides\n", "![Chart](data:image/png;base64,AAAA)\n", "~~~\nopen"]},
	{"cell_type": "code", "source": "run()", "outputs": [
		{"output_type": "stream", "text": "10%\r"}, {"output_type": "stream", "text": ["\u001b[32m100%\u001b[0m\r\n"]},
		{"output_type": "display_data", "data": {"image/png": "AAAA", "text/plain": "<Figure size 6x4>"}},
		{"output_type": "display_data", "data": {"application/vnd.plotly.v1+json": {}, "text/html": "<script>draw()</script>"}},
		{"output_type": "execute_result", "data": {"text/plain": "cut", "text/html": "<table><tr><th>a<th>b<tr><td><td>2</table>"}},
		{"output_type": "error", "ename": "KeyError", "evalue": "x", "traceback": ["\u001b[0;31mKeyError\u001b[0m: x"]}]}
], "metadata": {"kernelspec": {"language": "R"}}, "nbformat": 4}`

func TestProseCodeAndOutput(t *testing.T) {
	for source, want := range map[string]string{
		sample: "# Tides\n(Picture: Chart)\n~~~\nopen\n~~~\n\n```r\nrun()\n```\n\nOutput:\n\n```text\n100%\n```\n\n(Picture)\n\n(Interactive output, left out)\n\n" +
			"| a | b |\n| --- | --- |\n|  | 2 |\n\n```text\nKeyError: x\n```",
		`{"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "heading", "level": 1, "source": "Tides"}, {"cell_type": "code", "language": "python",
			"input": "s = '` + strings.Repeat("iVB0", 400) + `'", "outputs": [{"output_type": "pyout", "png": "AAAA"}]}]}]}`: "# Tides\n\n```python\ns = '(encoded data, left out)'\n```\n\nOutput:\n\n(Picture)",
	} {
		got, err := Read(source)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got.Markdown); diff != "" || got.Title != "Tides" || !Is(source) {
			t.Errorf("%q: %s", got.Title, diff)
		}
	}
}

func TestOtherJSONIsLeftAloneAndHalfANotebookIsDamaged(t *testing.T) {
	if got, err := Read(`{"cells": [{"cell_type": "neuron"}]}`); got != nil || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := Read(sample[:200]); !fault.Is(err, fault.BadInput) {
		t.Errorf("got %v", err)
	}
}
