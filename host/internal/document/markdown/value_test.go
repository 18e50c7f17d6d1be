package markdown

import "testing"

func TestValuesKeepTheirPlaceAndMeaning(t *testing.T) {
	const (
		table  = "| a | b |\n| --- | --- |\n"
		head   = "<table><tr><th>a<th>b<tr>"
		noHead = "|  |  |\n| --- | --- |\n"
	)
	for name, c := range map[string]struct{ page, want string }{
		"custom elements":    {"<x-cell>Berth 4</x-cell><x-cell>12</x-cell>", "Berth 4 12"},
		"an item's number":   {`<ol><li>one<li value="7">seven<li>eight</ol>`, "1. one\n7. seven\n8. eight"},
		"a reversed list":    {"<ol reversed><li>bronze<li>silver<li>gold</ol>", "3. bronze\n2. silver\n1. gold"},
		"wrapped items":      {"<ol><div><li>one</li><li>two</li></div><li>three</ol>", "1. one\n2. two\n3. three"},
		"lettered items":     {`<ol type="a" start="26"><li><p>one</p><li><pre>two</pre></ol>`, "- z. one\n- aa.\n\n  ```\n  two\n  ```"},
		"Roman items":        {`<ol type="a" style="list-style: inside upper-roman" start="3"><li>one<li><ol><li>two</ol></ol>`, "- III. one\n- IV.\n\n  1. two"},
		"a note among items": {"<ol><li>one</li><p>Wait.</p><li>two</ol>", "1. one\n\n   Wait.\n2. two"},

		"a power in code":                {"<code>2<sup>32</sup></code><pre>x<sub>i</sub></pre>", "`2³²`\n\n```\nx_i\n```"},
		"a power by style":               {`<span>10</span><span style="vertical-align:super">6</span> and <span style="vertical-align:sub">more</span>`, "10⁶ and more"},
		"a power of a power":             {"2<sup>2<sup>n</sup></sup>", "2^{2^n}"},
		"a long exponent":                {"e<sup>rate times the number of years</sup>", "e^{rate times the number of years}"},
		"small print":                    {"Free. <sup>Only while the stocks in the shop last</sup>", "Free. Only while the stocks in the shop last"},
		"a space in a script":            {"10<sup>3 </sup>metres", "10³ metres"},
		"a deletion in code":             {"<code>limit=<del>5</del>9</code>", "`limit=`~~`5`~~`9`"},
		"an isotope":                     {"<math><mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts></math>", "${}_6^{14}C$"},
		"a fence on one side":            {`<math><mfenced open="[" close=""><mi>x</mi></mfenced></math>`, "$[x$"},
		"a formula as a cell":            {head + `<td class="math">\(x\)<td>2`, table + "| $x$ | 2 |"},
		"fields as cells":                {head + `<td><button>-</button><input value="12"><td><select><option>Open</select>`, table + "| - (field) | (field) |"},
		"bars as cells":                  {head + `<td><progress value="3" max="8"></progress><td><meter value="6" max="10"></meter>`, table + "| 37.5% | 6 of 10 |"},
		"radios as cells":                {head + `<td><input type="radio"><td><input type="radio" checked>`, table + "| [ ] | [x] |"},
		"drawn switches":                 {head + `<td><button role="switch" aria-checked="true"></button><td><div><span role="checkbox" aria-checked="false"></span></div>`, table + "| [x] | [ ] |"},
		"a bar that starts above 0":      {head + `<td><div role="progressbar" aria-valuemin="1" aria-valuenow="2" aria-valuemax="5"></div><td>2`, table + "| 25% | 2 |"},
		"drawn bars":                     {head + `<td><div role="progressbar" aria-valuenow="40"></div><td><div role="progressbar" aria-valuenow="1">Half</div>`, table + "| 40% | Half |"},
		"a footer written first":         {"<table><tr><th>a<th>b<tfoot><tr><td>Sum<td>3<tbody><tr><td>x<td>3", table + "| x | 3 |\n| Sum | 3 |"},
		"a rating in stars":              {`Rated<span role="img" aria-label="4 of 5 stars"><i></i></span>here<span role="img" aria-label="Logo"></span>`, "Rated 4 of 5 stars here"},
		"a rating said beside its stars": {`<span role="img" aria-label="Rated 4.5 of 5"></span> 4.5 (12)`, "4.5 (12)"},
		"an invisible cell":              {head + `<td style="visibility:hidden">1<td>2`, table + "|  | 2 |"},
		"a cell with no room":            {head + `<td style="display:none">0<td>1<td>2`, table + "| 1 | 2 |"},
		"only header cells":              {head + "<th>1<th>2<tr><th>3<th>4", table + "| 1 | 2 |\n| 3 | 4 |"},
		"a span to the end":              {head + `<td rowspan="0">1<td>2<tr><td>3`, table + "| 1 | 2 |\n| 1 | 3 |"},
		"a span past its rows":           {`<table><thead><tr><th rowspan="2">a<th>b<tbody><tr><td>1<td>2`, table + "| 1 | 2 |"},
		"figures beside code": {"<table><tr><td>120<td><code>main</code><tr><td>45<td><code>  parse</code></table>",
			noHead + "| 120 | `main` |\n| 45 | `parse` |"},

		"a price for the eye": {`<p><span aria-hidden="true">€12</span><span class="sr-only"></span> a night</p>`, "€12 a night"},
		"a sign for the eye":  {head + `<td>1<td><span aria-hidden="true">✓</span>`, table + "| 1 | ✓ |"},
		"an icon's name":      {`<p><span aria-hidden="true">search</span> Find it</p>`, "Find it"},
		"a spoken language":   {`<p>Speaks <span class="language-name">Welsh</span> well</p>`, "Speaks Welsh well"},
		"a label above code":  {`<div><span class="language-name">Go</span><pre>x</pre></div>`, "```\nx\n```"},
		"a label in a note": {`<p>Yes<sup><a href="#fn1">1</a></sup></p><ol class="footnotes"><li id="fn1"><span class="label">Deprecated</span> in May.</ol>`,
			"Yes[^1]\n\n[^1]: Deprecated in May."},
	} {
		if got := mustConvert(t, c.page); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
