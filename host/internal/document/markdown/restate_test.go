package markdown

import "testing"

func TestMeaningOutsideTheText(t *testing.T) {
	const (
		box   = `<span style="display:table-cell">`
		table = "| a | b |\n| --- | --- |\n"
		head  = "<table><tr><th>a<th>b<tr>"
	)
	for name, c := range map[string]struct{ page, want string }{
		"boxes":           {box + "Berth 4</span>" + box + "12</span>" + box + "free</span>", "Berth 4; 12 free"},
		"flex container":  {`<div style="display: flex"><b>to</b><span>do</span></div>`, "**to** do"},
		"unknown style":   {"<span>Berth 4</span><span>12</span><span>380</span>", "Berth 4 12 380"},
		"a box a letter":  {box + "H</span>" + box + "i</span>", "Hi"},
		"styled block":    {`<span style="display:block">one</span><span style="display:block">two</span>`, "one\n\ntwo"},
		"kept lines":      {"<p style='white-space: pre-wrap'>one\n  two <span style='white-space:normal'>and\nthree</span></p>", "one  \n\u00a0\u00a0two and three"},
		"code by style":   {"<div style='white-space:pre;font-family:monospace'><div>if a:</div><div>  b</div></div>", "```\nif a:\n  b\n```"},
		"struck":          {`<b>5</b><span style="text-decoration: line-through">€9</span>`, "**5** ~~€9~~"},
		"struck blocks":   {"<del><p>one</p><p>two</p></del>", "~~one~~\n\n~~two~~"},
		"struck row":      {`<table><tr><th>a<th>b<tr class="line-through"><td>1<td>2</table>`, table + "| ~~1~~ | ~~2~~ |"},
		"labelled icons":  {head + `<td><svg><title>Yes</title></svg><td><span title="No"><i class="icon"></i></span>`, table + "| Yes | No |"},
		"named icons":     {head + `<td><i class="fa fa-check"></i><td><svg class="icon-x" aria-hidden="true"></svg>`, table + "| ✓ | ✗ |"},
		"ornament":        {head + `<td><i class="fa-check" title="Done"></i>1<td>2`, table + "| 1 | 2 |"},
		"numbers as data": {"<table><tr><td>0<td><code>OK</code><tr><td>1<td><code>FAIL</code></table>", "|  |  |\n| --- | --- |\n| 0 | `OK` |\n| 1 | `FAIL` |"},
		"ARIA headings":   {`<div role="heading" aria-level="3">Fees</div><p role="heading">Tides</p>`, "### Fees\n\n## Tides"},
		"ARIA grid": {`<div role="grid"><div role="row" aria-rowindex="1"><div role="columnheader"><button>a</button></div><div role="columnheader">b</div></div>
			<div role="row" aria-rowindex="3"><div role="gridcell" aria-colindex="2">4</div></div>
			<div role="row" aria-rowindex="2"><div role="gridcell">1</div></div><div role="row" aria-rowindex="2"><div role="gridcell">2</div></div>
			<p>Two rows</p></div>`, table + "| 1 | 2 |\n|  | 4 |\n\nTwo rows"},
		"source": {`<table><tr><td class="line-num"><td><code>if a:` + "\n" + `</code><tr><td class="line-num"><td><code></code><tr><td class="line-num"><td><code>  b</code></table>`,
			"```\nif a:\n\n  b\n```"},
		"diff with a remark": {`<table><tr><td data-line-number="1"><td class="code">` + "\n " + `<span data-marker="-">- item</span>
			<tr><td colspan="2"><p>Why?</p><tr class="added"><td data-line-number="1"><td class="code">  b</table>`, "```diff\n-- item\n```\n\nWhy?\n\n```diff\n+  b\n```"},
		"side by side": {`<table><tr><td>1<td>-<td><code>a</code><td>1<td>+<td><code>c</code><tr><td>2<td>-<td><code>b</code><td><td><td><code></code>
			<tr><td>3<td><td><code>z</code><td>2<td><td><code>z</code></table>`, "```diff\n-a\n-b\n+c\n z\n```"},
	} {
		if got := mustConvert(t, c.page); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
