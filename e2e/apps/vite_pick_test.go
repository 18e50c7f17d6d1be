//go:build apps

package apps

import (
	"testing"

	"tabwire/e2e/rig"
)

// pickIn has the user point at each element of their own tab, given by a selector and its words, and returns what the agent gets.
func pickIn(t *testing.T, a agent, tab *rig.Screen, elements ...string) string {
	t.Helper()
	user := rig.Shared(t).PointFromToolbar(t, tab)
	for i := 0; i < len(elements); i += 2 {
		user.Click("document.querySelector(`"+elements[i]+"`)", elements[i+1])
	}
	user.End("Enter")
	return a.OK("pick", "--max-output", "0")
}

func TestVitePicksNameTheirFileAndLine(t *testing.T) {
	for framework, suffix := range map[string]string{"react": ".tsx", "vue": ".vue"} {
		t.Run(framework, func(t *testing.T) {
			w, a := startVite(t, framework), newAgent(t)
			product, app := "src/Product"+suffix, "src/App"+suffix
			tab := rig.Shared(t).Visit(t, w.URL)
			tab.Shows("Buy Teapot")
			check := func() string {
				t.Helper()
				out := pickIn(t, a, tab, "#Kettle", "Buy Kettle", "h1", "Shop")
				rig.Contains(t, out, "Selector: #Kettle", "{ padding: 8px 16px } ("+w.placeOf(t, productStyles[framework], "padding:"),
					"<button> in Product at "+w.placeOf(t, product, "<button")+"\n",
					"Within: <Product> in App at "+w.placeOf(t, app, "<Product ")+"\n",
					"<h1> in App at "+w.placeOf(t, app, "<h1")+"\n")
				return out
			}
			a.Says("Paid 27", "click", a.Ref(check(), "1. button"))

			w.edit(t, product, "<h2>", "<hr />\n\n<h2>")
			tab.Until(`!!document.querySelector("hr")`)
			check()
		})
	}
}

// React reuses an element for the same tag in another branch, and keeps the first branch's stack.
func TestAReactPickNamesTheBranchThatIsShown(t *testing.T) {
	w, a := copyWebApp(t, "react"), newAgent(t)
	w.edit(t, "src/App.tsx", "export function App() {", `import { memo, useEffect, useState } from "react";
const Status = memo(function Status() {
  const [ready, setReady] = useState(false);
  useEffect(() => setReady(true), []);
  if (!ready) return <p className="waiting">Loading</p>;
  return <p className="ready">Open today</p>;
});
export function App() {`)
	w.edit(t, "src/App.tsx", "<h1>", "<Status />\n<div dangerouslySetInnerHTML={{ __html: '<b>Raw</b>' }} />\n<h1>")
	w.serve(t, "dev")
	tab := rig.Shared(t).Visit(t, w.URL)
	tab.Shows("Open today")
	rig.Contains(t, pickIn(t, a, tab, ".ready", "Open today", "b", "Raw"),
		"<p> in Status at "+w.placeOf(t, "src/App.tsx", `<p className="ready"`)+"\n",
		"Within: <Status> in App at "+w.placeOf(t, "src/App.tsx", "<Status")+"\n",
		"not known for the element itself. That of the <div> around it (React): <div> in App at "+w.placeOf(t, "src/App.tsx", "<div"))
}

func TestAVuePickFollowsSlotsAndDoesNotGuess(t *testing.T) {
	w, a := copyWebApp(t, "vue"), newAgent(t)
	w.edit(t, "src/Product.vue", "<h2>", "<slot />\n<h2>")
	w.edit(t, "src/App.vue", `:item="item" />`, `:item="item"><h2 class="tag">New</h2></Product>
<p v-if="items.length < 1">{{ items.length }}</p>
<p v-else>{{ items[0].name }}</p>`)
	w.serve(t, "dev")
	tab := rig.Shared(t).Visit(t, w.URL)
	tab.Shows("Buy Teapot")
	rig.Contains(t, pickIn(t, a, tab, ".tag", "New", "main > p", "Kettle"),
		"<h2> in App at "+w.placeOf(t, "src/App.vue", "<h2")+"\n",
		"<p> in App at src/App.vue (line not known: the tags on lines 10, 11 all fit it)")
}

func TestAPickInAProductionBuildSaysSo(t *testing.T) {
	for _, framework := range frameworks {
		t.Run(framework, func(t *testing.T) {
			w := copyWebApp(t, framework)
			if out, err := w.vite("build").CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			w.serve(t, "preview")
			tab := rig.Shared(t).Visit(t, w.URL)
			tab.Shows("Buy Teapot")
			rig.Contains(t, pickIn(t, newAgent(t), tab, "#Kettle", "Buy Kettle"), "Source: not known. This is a production build")
		})
	}
}

// This version of the React plugin adds lines of its own before the compiler counts them.
func TestAPickInReact18NamesTheFilesOwnLine(t *testing.T) {
	w := copyWebAppWith(t, "react", "web-older")
	w.serve(t, "dev")
	tab := rig.Shared(t).Visit(t, w.URL)
	tab.Shows("Buy Teapot")
	rig.Contains(t, pickIn(t, newAgent(t), tab, "#Kettle", "Buy Kettle"),
		"<button> in Product at "+w.placeOf(t, "src/Product.tsx", "<button")+"\n",
		"Within: <Product> in App at "+w.placeOf(t, "src/App.tsx", "<Product ")+"\n")
}

func TestAPickInSvelteNamesItsLine(t *testing.T) {
	w := copyWebAppWith(t, "svelte", "web-older")
	w.serve(t, "dev")
	tab := rig.Shared(t).Visit(t, w.URL)
	tab.Shows("Buy Teapot")
	rig.Contains(t, pickIn(t, newAgent(t), tab, "#Kettle", "Buy Kettle"),
		"Source (Svelte): <button> in App at "+w.placeOf(t, "src/App.svelte", "<button")+"\n")
}
