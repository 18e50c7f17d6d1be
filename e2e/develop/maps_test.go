package develop

import "testing"

func TestAScriptWithNoMapKeepsItsOwnPosition(t *testing.T) {
	t.Parallel()
	a := onPage(t, "<script>\n\n  null.x</script>")
	a.Says(a.OK("get", "url")+":3:8", "errors")
}
