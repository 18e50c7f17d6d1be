package develop

import (
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

const cascade = `@layer base, theme;
@layer theme { #a { color: red !important; opacity: .5 } }
@layer base { p { color: green !important; opacity: .6; cursor: help } }
#a { color: blue !important; margin: var(--gap); z-index: 1 !important; width: nonsense }
p { margin-inline-start: 7px !important; width: 50px; /* width: 60px; */ }
main { font: 20px/2 serif; padding: 9px; --gap: 3px }
@media (min-width: 1px) { main { & > p { gap: 4px } } }
@media print { #a { gap: 5px } }
@keyframes grow { to { height: 90px } }
#a { height: 1px; animation: grow 1000s }`

func TestStylesNameTheWinnerOfTheCascade(t *testing.T) {
	t.Parallel()
	a := onSite(t, rig.Paths{
		"/": page(`<link rel=stylesheet href=/site.css>
			<style>
			p { text-align: right; position: relative !important }</style>
			<main><p id=a style="z-index: 2; position: absolute !important; border-radius: 2px">Text</p></main>
			<script>document.head.appendChild(document.createElement("style")).sheet.insertRule("p { overflow: hidden }")</script>`),
		"/site.css": rig.Reply(http.StatusOK, "text/css", cascade),
	})
	site := a.OK("get", "url")
	out := strings.ReplaceAll(a.OK("get", "styles", "#a"), site, "/")
	rig.Contains(t, out,
		"color: rgb(0, 128, 0)\n", "color ← p { color: green !important } (/site.css:3, @layer base)",
		"opacity: 0.5\n", "opacity ← #a { opacity: .5 } (/site.css:2, @layer theme)",
		"z-index: 1\n", "z-index ← #a { z-index: 1 !important } (/site.css:4)",
		"position: absolute\n", "position ← position: absolute !important (style attribute)",
		"border-radius ← border-radius: 2px (style attribute)",
		"margin: 3px 3px 3px 7px\n", "margin-top, margin-right, margin-bottom ← #a { margin: var(--gap) } (/site.css:4)",
		"margin-left ← p { margin-inline-start: 7px !important } (/site.css:5)",
		"width ← p { width: 50px } (/site.css:5)",
		"font-family, font-size, font-weight, line-height ← main { font: 20px/2 serif } (/site.css:6, inherited from main)",
		"gap ← main { & > p { gap: 4px } } (/site.css:7, @media (min-width: 1px))",
		"text-align ← p { text-align: right } (/:3)",
		"overflow ← p { overflow: hidden } (a sheet that a script made)",
		"height ← a running animation", "display ← browser default")
	rig.Lacks(t, out, "padding ←", "nonsense", "60px", "gap: 5px")
	rig.Contains(t, a.OK("--json", "get", "styles", "#a"), `"styles":{"background-color":"rgba(0, 0, 0, 0)"`, `"line":3`)
}

func TestStylesReachIntoClosedRootsAndFrames(t *testing.T) {
	t.Parallel()
	other := rig.Loopback(t, page("\n<style>button { color: teal }</style><button>Framed</button>"))
	other = strings.Replace(other, "127.0.0.1", "localhost", 1)
	a := newAgent(t)
	a.OK("open", other)
	a.OK("open", rig.Loopback(t, page(`<style>x-box { color: red !important; cursor: help } x-box::part(go) { opacity: .3 }</style>
		<x-box style="color: pink !important"><template shadowrootmode=closed>
		<style>:host { color: navy !important; cursor: move } button { padding: 5px }</style>
		<button part=go style="opacity: .9">Inside</button></template></x-box><iframe src="`+other+`"></iframe>`)))
	rig.Contains(t, a.OK("get", "styles", "x-box"), "color: rgb(0, 0, 128)", "color ← :host { color: navy !important }", "cursor ← x-box {")
	rig.Contains(t, a.OK("get", "styles", "Inside"), "padding ← button { padding: 5px }", "opacity: 0.3", "opacity ← x-box::part(go)")
	a.Says("color ← button { color: teal } ("+other+"/:2)", "get", "styles", "Framed")
}
