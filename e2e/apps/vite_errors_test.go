//go:build apps

package apps

import (
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

var productFile = map[string]string{"react": "src/Product.tsx", "vue": "src/Product.vue"}

// crashes buys the teapot, and checks that the crash and the message before it are placed where the files have them now.
func (w webApp) crashes(t *testing.T, a agent, framework string) {
	t.Helper()
	a.OK("console", "--clear")
	a.OK("click", "Buy Teapot")
	out := a.Says("Cannot read properties of undefined (reading 'percent')", "console")
	rig.Contains(t, out,
		w.placeOf(t, "src/prices.ts", "coupon.percent")+":",
		`[log] buying {item: {name: "Teapot", price: 20}} (`+w.placeOf(t, productFile[framework], "console.log")+":")
	rig.Lacks(t, out, "generated code")
}

func TestViteCrashesAreInTheOriginalSource(t *testing.T) {
	for _, framework := range frameworks {
		t.Run(framework, func(t *testing.T) {
			w := startVite(t, framework)
			a := w.open(t)
			w.crashes(t, a, framework)
			first := w.placeOf(t, "src/prices.ts", "coupon.percent")
			rig.Contains(t, a.OK("errors"), "at discounted ("+first+":", "buy ("+w.placeOf(t, productFile[framework], "discounted(item)")+":")
			rig.Contains(t, a.OK("--json", "errors"), `"file":"src/prices.ts"`, `"line":15`, `"generated":{"url":"`+w.URL)

			w.edit(t, "src/prices.ts", "export const items", "// One.\n// Two.\nconsole.info('edited');\nexport const items")
			rig.Eventually(t, "the edit runs", func() bool { return strings.Contains(a.OK("console", "--level", "info"), "edited") })
			// The earlier crash keeps the line that it had.
			a.Says(first+":", "errors")
			w.crashes(t, a, framework)
			a.Says(`"type":"update"`, "network", "request", socketID(t, a))

			a.OK("reload")
			a.OK("wait", "--text", "Buy Teapot")
			w.crashes(t, a, framework)
		})
	}
}

func socketID(t *testing.T, a agent) string {
	t.Helper()
	id, _, _ := strings.Cut(a.Says("?token=[hidden] (WebSocket) 101", "network", "requests", "--type", "websocket"), " ")
	return id
}

func TestViteProductionBuildsGoThroughLinkedMaps(t *testing.T) {
	for _, framework := range frameworks {
		t.Run(framework, func(t *testing.T) {
			w := copyWebApp(t, framework)
			succeeds(t, w.vite("build", "--sourcemap"))
			w.serve(t, "preview")
			w.crashes(t, w.open(t), framework)
		})
	}
}

func TestEsbuildBundlesGoThroughTheirMaps(t *testing.T) {
	w := copyWebApp(t, "react")
	build := exec.Command(rig.Root("node_modules", ".bin", "esbuild"),
		"src/main.tsx", "--bundle", "--minify", "--sourcemap", "--jsx=automatic", "--outdir=out")
	build.Dir = w.Dir
	succeeds(t, build)
	w.edit(t, "index.html", `src="/src/main.tsx"></script>`, `src="/out/main.js"></script><link rel="stylesheet" href="/out/main.css">`)
	w.URL = rig.Loopback(t, http.FileServer(http.Dir(w.Dir)))
	a := w.open(t)
	w.crashes(t, a, "react")
	// The map has no true place for the padding, which esbuild rewrites.
	rig.Contains(t, a.OK("get", "styles", "#Kettle"),
		"#005ac8 } ("+w.placeOf(t, "src/product.css", "background:")+")", "16px } ("+w.placeOf(t, "src/product.css", ".buy")+")")
}

func succeeds(t *testing.T, command *exec.Cmd) {
	t.Helper()
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
}
