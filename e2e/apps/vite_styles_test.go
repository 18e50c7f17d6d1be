//go:build apps

package apps

import (
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

var productStyles = map[string]string{"react": "src/product.css", "vue": "src/Product.vue"}

func TestViteStylesNameTheirFileAndLine(t *testing.T) {
	for _, framework := range frameworks {
		for _, maps := range []string{"false", "true"} {
			t.Run(framework+"-maps-"+maps, func(t *testing.T) {
				w, file := copyWebApp(t, framework), productStyles[framework]
				w.edit(t, "vite.config.js", "plugins:", "css: { devSourcemap: "+maps+" }, plugins:")
				w.serve(t, "dev")
				a := w.open(t)
				// A plain sheet has no map unless Vite is asked for one.
				ending := func(file string) string {
					if maps == "false" && strings.HasSuffix(file, ".css") {
						return " as served"
					}
					return ""
				}
				rig.Contains(t, a.OK("get", "styles", "#Kettle"),
					"{ padding: 8px 16px } ("+w.placeOf(t, file, "padding:")+ending(file)+")",
					"{ background: rgb(0, 90, 200) } ("+w.placeOf(t, file, "background:")+ending(file)+")")
				a.Says("("+w.placeOf(t, "src/theme.css", "color:")+ending("src/theme.css")+", inherited from body)", "get", "styles", "h1")

				w.edit(t, file, "  padding: 8px 16px;", "\n\n  /* Roomier. */\n  padding: 9px;")
				a.OK("wait", "--fn", "getComputedStyle(Kettle).padding === '9px'")
				a.Says("{ padding: 9px } ("+w.placeOf(t, file, "padding:")+ending(file)+")", "get", "styles", "#Kettle")
			})
		}
	}
}
