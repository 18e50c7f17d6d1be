package files

import (
	"regexp"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

var stackLine = regexp.MustCompile(`\n +at .*`)

func TestConsoleAndErrorsComeInOrderFromPageLoad(t *testing.T) {
	t.Parallel()
	a := onSite(t, rig.Paths{
		"/": page(`<script>console.log("first %s%c", "of all", "color:red", { a: 1 }, [2, "b"], null)</script>
			<script>throw new RangeError("second")</script><script>console.warn("third\nline"); console.debug("fourth")</script>
			<button onclick="console.error('fifth'); Promise.reject(new Error('sixth'))">Fail</button><a href=/next>Next</a>`),
		"/next": page(`<script>console.info("seventh")</script>`),
	})
	a.Says("sixth", "click", "Fail")
	a.OK("click", "Next")
	want := `[log] first of all {a: 1} [2, "b"] null
[page-error] RangeError: second
[warn] third
  line
[debug] fourth
[error] fifth
[page-error] Error: sixth
[info] seventh`
	if got := stackLine.ReplaceAllString(a.OK("console"), ""); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	a.Is("[error] fifth\n[info] seventh", "console", "--level", "info,error")
	a.Fails("bad_input", "page-error", "console", "--level", "loud")

	errors := a.OK("errors", "--clear")
	rig.Contains(t, errors, "second", "sixth", "at http://127.0.0.1")
	rig.Lacks(t, errors, "fifth")
	a.Is("No uncaught errors.", "errors")
	a.Says("first", "console", "--clear")
	a.Is("No console messages.", "console")
}

func TestConsoleCoversFramesAndTheBrowsersComplaints(t *testing.T) {
	t.Parallel()
	other := strings.Replace(rig.Loopback(t, page(`<script>console.log("from the frame"); null.x</script>`)), "127.0.0.1", "localhost", 1)
	a := onPage(t, `<img src=/missing.png><iframe src="`+other+`"></iframe>`)
	rig.Eventually(t, "the frame's error is listed", func() bool { return strings.Contains(a.OK("errors"), "TypeError") })
	out := a.OK("console")
	rig.Contains(t, out, "[log] from the frame", "404 (Not Found) http://127.0.0.1")
	if count := strings.Count(out, "from the frame"); count != 1 {
		t.Errorf("the message is there %d times", count)
	}
}

func TestAFloodedConsoleKeepsTheNewest(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<script>for (let i = 1; i <= 1200; i++) console.log("message number", i)</script>`)
	result := a.tool("auto", "console")
	rig.Contains(t, result.Text, "Older entries that were dropped: 200.", "Full output path: "+result.Details.FullOutputPath)
	whole := string(a.read(result.Details.FullOutputPath))
	if !strings.HasPrefix(whole, "[log] message number 201\n") || !strings.HasSuffix(whole, " 1200") {
		t.Errorf("the file holds %.60q…", whole)
	}
}
