package files

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestDetailsAccountForEveryFile(t *testing.T) {
	t.Parallel()
	a := onPage(t, strings.Repeat("<p>A line of a long page.</p>", 900)+"<p>The end.")
	shot := a.tool("auto", "screenshot", "./shots/../a.png").Details
	want := artifact{
		Kind: "screenshot", Path: "./shots/../a.png", RequestedPath: "./shots/../a.png", AbsolutePath: a.path("a.png"),
		Status: "saved", Cwd: a.CLI.Dir, Session: t.Name(), Exists: true, SizeBytes: len(a.read("a.png")),
	}
	if len(shot.Artifacts) != 1 || shot.Artifacts[0] != want {
		t.Errorf("got %+v, want %+v", shot.Artifacts, want)
	}

	long := a.tool("auto", "get", "text", "body")
	spill := long.Details.FullOutputPath
	rig.Contains(t, long.Text, "Full output path: "+spill)
	rig.Lacks(t, long.Text, "The end.")
	rig.Contains(t, string(a.read(spill)), "The end.")
	if info, err := os.Stat(spill); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the spill file is not private: %v, %v", info, err)
	}

	a.must(os.Remove(a.path("a.png")))
	a.must(os.Remove(spill))
	batch := a.tool("auto", "batch", "screenshot b.jpg", "screenshot").Details
	var listed []string
	for _, entry := range batch.ArtifactManifest.Entries {
		listed = append(listed, fmt.Sprint(entry.Kind, " ", entry.Status, " ", entry.Exists))
	}
	if got := strings.Join(listed, ", "); got != "screenshot missing false, spill evicted false, screenshot saved true, screenshot saved true" {
		t.Errorf("the manifest lists: %s", got)
	}

	client, err := a.chrome.Connect(t.Name())
	a.must(err)
	defer client.Close()
	a.must(client.EndSession())
	if _, err := os.Stat(batch.SavedFilePath); !os.IsNotExist(err) {
		t.Errorf("the unnamed screenshot outlasted its session: %v", err)
	}
	a.picture("b.jpg")
}

func TestAFailedBatchNamesTheFilesThatItSaved(t *testing.T) {
	t.Parallel()
	a := onPage(t, "<p>Text")
	for _, flags := range []string{"--json=false", "--json", "--json --max-output=50"} {
		argv := append([]string{"browser", "batch", "screenshot kept.png", "scroll sideways"}, strings.Fields(flags)...)
		out := a.CLI.Run(t, argv...)
		if out.Status != 1 {
			t.Errorf("%s: the exit status is %d", flags, out.Status)
		}
		rig.Contains(t, out.Stdout, a.path("kept.png"))
	}
}
