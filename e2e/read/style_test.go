package read

import (
	"testing"

	"tabwire/e2e/rig"
)

func TestATabKeepsWhatStyleMeans(t *testing.T) {
	page := rig.Shared(t).Read(t, rig.Loopback(t, rig.HTML(`<!doctype html><meta charset="utf-8"><style>
		.a { display: flex } .b { display: grid; grid-template-columns: 1fr 1fr } .c { white-space: pre-line } .d { text-decoration: line-through }
		.e::before { content: "-" } .f::before { content: "+" } .g::before { content: " " } pre span { display: block }
		.h { white-space: pre; font-family: monospace } .i::after { content: "✓" } .k span { margin-right: 8px }
		.j { position: absolute; width: 1px; height: 1px; overflow: hidden } .l { list-style: lower-roman } .m { vertical-align: super }
		.n::before { content: "€" } .o::after { content: " kg" }
		</style>
		<div class="a"><span>Berth 4</span><span>12</span><span>380</span></div>
		<div class="b"><span>oak</span><span>ash</span><span>elm</span><span>yew</span></div>
		<p class="k"><span>red</span><span>blue</span> <span>un</span></p><p><b>in</b><i>side</i></p>
		<p class="c">Open it
		Shut it</p><p>Now <span class="d">€210</span> €165</p>
		<pre><span class="g">if a:</span><span class="e">  old</span><span class="f">  new</span></pre>
		<ol class="l"><li>Moor<li value="4">Pay</ol><p>10<span class="m">6</span> knots</p>
		<p>Owes <span class="e">40</span> at <span class="n">2.50</span> for <b class="o">16</b></p>
		<table><tr><th>Done<th>Note<tr><td><progress value="1" max="4"></progress><td><input value="typed"></table>
		<div class="h"><div>while b:</div><div>    wait</div></div>
		<table><tr><th>Day<th>Week<tr><td class="i"></td><td><svg width="9" height="9"></svg><span class="j">Not offered</span></table>`)), "--render", "--full")
	rig.Contains(t, page.Markdown, "Berth 4; 12; 380", "oak ash  \nelm yew", "red blue", "**inside**", "Open it  \nShut it", "Now ~~€210~~ €165",
		"```\n if a:\n-  old\n+  new\n```", "```\nwhile b:\n    wait\n```", "| ✓ | Not offered |",
		"- i. Moor\n- iv. Pay", "10⁶ knots", "Owes -40 at €2.50 for **16 kg**", "| 25% | (field) |")
}
