package files

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"tabwire/bridge/disk"
	"tabwire/bridge/home"
	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

func TestTheRule(t *testing.T) {
	const session = "a"
	for _, c := range []struct {
		workspace, path string
		harmless        bool
		want            concern
	}{
		{"/home/ada/app", "/home/ada/app/notes.html", false, ""},
		{"/home/ada/app", "/tmp/page.html", false, ""},
		{"/home/ada/app", "/home/ada/app/docs/keys.md", false, ""},
		{"/home/ada/app", "/home/ada/app/.dogfood/shot.png", true, ""},
		{"/home/ada/.work/app", "/home/ada/.work/app/notes.html", false, ""},
		{"/home/ada/app", "/home/ada/app/.dogfood/shot.png", false, hidden},
		{"/home/ada/app", "/home/ada/app/.env", false, hidden},
		{"/home/ada/app", "/tmp/x/.git/config", false, hidden},
		{"/home/ada/app", "/home/ada/app/certs/Server.PEM", false, keyFile},
		{"/home/ada/app", "/tmp/id_ed25519", false, keyFile},
		{"/home/ada/app", "/home/ada/app-two/notes.html", false, outside},
		{"/home/ada/app", "/home/ada/Desktop/shot.png", true, outside},
		{"/home/ada", "/home/ada/notes.html", false, outside},
		{"/home", "/home/ada/notes.html", false, outside},
		{"/", "/etc/hosts", false, outside},
		{"", "/etc/hosts", false, outside},
		{"/srv", "/srv/State/config.json", false, ownFile},
		{"/srv", "/srv/state/spill/other/output.txt", false, ownFile},
		{"/", filepath.Join(spillFolder(&wire.Places{Spill: "/srv/state/spill"}, session), "output.txt"), false, ""},
	} {
		places := &wire.Places{Workspace: []string{c.workspace}, Temporary: []string{"/tmp"}, Home: "/home/ada", State: "/srv/state", Spill: "/srv/state/spill"}
		if got := judge(places, session, c.path, c.harmless); got != c.want {
			t.Errorf("from %q, %s is %q, want %q", c.workspace, c.path, got, c.want)
		}
		if places.CommandLine = true; judge(places, session, c.path, c.harmless) != "" {
			t.Errorf("the command line is asked about %s", c.path)
		}
	}
}

func TestADownloadMustBeWhatItsNameSays(t *testing.T) {
	const page, pdf, table, binary = "<!doctype html><title>Sign in</title>", "%PDF-1.7\n", "a,b\n1,2\n", "\x00\x07\x81\x02"
	for _, c := range []struct {
		path, sent, content string
		ok                  bool
	}{
		{"r.pdf", "x", pdf, true}, {"r.csv", "x.txt", table, true}, {"r.xls", "x", page, true}, {"r", "x", pdf, true},
		{"r.docx", "x", "PK\x03\x04rest", true}, {"r.pdf", "x.pdf", binary, true}, {"r.csv", "x.csv", "MZ,Mozambique\n", true},
		{"r.PDF", "x.pdf", page, false}, {"r.csv", "x.csv", page, false}, {"r.docx", "x.pdf", pdf, false},
		{"r.csv", "x.csv", pdf, false}, {"r.png", "x.bin", binary, false}, {"r.xlsx", "x.csv", table, false},
	} {
		if err := (&Destination{Path: c.path}).Accepts(c.sent, "", []byte(c.content)); (err == nil) != c.ok {
			t.Errorf("%q sent as %s and saved as %s: %v", c.content, c.sent, c.path, err)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// inWorkspace returns the files of a tool call with no browser.
func inWorkspace(t *testing.T, dir home.Dir, session string) (*Access, string) {
	folder := t.TempDir()
	client := disk.New(disk.Caller{Cwd: folder, Home: t.TempDir(), State: dir})
	t.Cleanup(client.Close)
	answer := func(ctx context.Context, request *wire.Request) (*wire.Response, error) {
		response, err := client.Answer(ctx, request)
		if size := len(request.GetDisk().GetWrite().GetPiece()) + len(response.GetDisk().GetPiece()); size > pieceBytes {
			t.Errorf("%d bytes went in one piece", size)
		}
		return response, err
	}
	return For(dir, Caller{Session: session, Client: answer, Log: func(_, _, _ string) {}}), folder
}

func TestContentOfAnySizeTravelsInPieces(t *testing.T) {
	a, folder := inWorkspace(t, home.Dir(t.TempDir()), "a")
	for i, size := range []int{0, 1, pieceBytes - 1, pieceBytes, 3*pieceBytes + 7} {
		content := make([]byte, size)
		must(rand.NewChaCha8([32]byte{}).Read(content))
		saved := must(must(a.Plan(t.Context(), "rows", Output{})).Save(t.Context(), "", bytes.NewReader(content)))
		back := must(io.ReadAll(must(a.Open(t.Context(), must(a.Find(t.Context(), "rows"))))))
		if !bytes.Equal(back, content) || saved.Size != int64(size) || saved.Replaced != (i > 0) {
			t.Errorf("%d bytes came back as %d, saved as %+v", size, len(back), saved)
		}
	}
	if left := must(os.ReadDir(folder)); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestAFileThatAppearsDuringTheWorkIsKept(t *testing.T) {
	a, folder := inWorkspace(t, home.Dir(t.TempDir()), "a")
	path := filepath.Join(folder, "rows.csv")
	writer := must(must(a.Plan(t.Context(), path, Output{})).Create(t.Context(), ""))
	must(writer.Write(make([]byte, 2*pieceBytes)))
	if _, err := os.Stat(path); err == nil {
		t.Error("the file shows before it is whole")
	}
	must(0, os.WriteFile(path, []byte("mine"), 0o600))
	_, err := writer.Commit()
	writer.Discard()
	if !fault.Is(err, fault.BadInput) || string(must(os.ReadFile(path))) != "mine" || len(must(os.ReadDir(folder))) != 1 {
		t.Errorf("got %v, and the folder holds %v", err, must(os.ReadDir(folder)))
	}
}

func TestAnEditOfTheSameSizeMakesAFileTheUsers(t *testing.T) {
	a, folder := inWorkspace(t, home.Dir(t.TempDir()), "a")
	must(must(a.Plan(t.Context(), "rows.csv", Output{})).Save(t.Context(), "", strings.NewReader("1,2")))
	must(0, os.WriteFile(filepath.Join(folder, "rows.csv"), []byte("1,3"), 0o600))
	if _, err := a.Plan(t.Context(), "rows.csv", Output{}); err == nil || !strings.Contains(err.Error(), "--overwrite") {
		t.Errorf("got %v", err)
	}
}

func TestTheHostsFolderIsGuardedFromAClientThatHasAnother(t *testing.T) {
	a, folder := inWorkspace(t, home.Dir(t.TempDir()), "a")
	a.dir = home.Dir(folder)
	must(0, os.WriteFile(a.dir.Config(), []byte("{}"), 0o600))
	if _, err := a.Open(t.Context(), must(a.Find(t.Context(), "config.json"))); !fault.Is(err, fault.Denied) {
		t.Errorf("got %v", err)
	}
}

func TestSpillFilesArePrivateBoundedAndRemoved(t *testing.T) {
	dir := home.Dir(must(filepath.EvalSymlinks(t.TempDir())))
	own, _ := inWorkspace(t, dir, "../a")
	gone, _ := inWorkspace(t, dir, "gone")
	others, _ := inWorkspace(t, dir, "other")
	write := func(a *Access, size int) string { return must(a.Spill(t.Context(), "output.txt", make([]byte, size))) }
	exists := func(path string) bool { _, err := os.Stat(path); return err == nil }

	abandoned, longAgo := write(gone, 1), time.Now().Add(-2*spillLifetime)
	must(0, os.Chtimes(filepath.Dir(abandoned), longAgo, longAgo))
	other, first := write(others, 1), write(own, MaxSpillBytes/2+1)
	second := write(own, MaxSpillBytes/2+1)
	if exists(abandoned) || exists(first) || !exists(second) || filepath.Dir(filepath.Dir(second)) != dir.Spill() {
		t.Errorf("want only %s, inside the store", second)
	}
	if info := must(os.Stat(second)); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
	for range maxSpillFiles + 5 {
		write(own, 1)
	}
	if count := len(must(os.ReadDir(filepath.Dir(second)))); count != maxSpillFiles {
		t.Errorf("%d files are kept", count)
	}
	own.ForgetSpills(t.Context())
	if exists(filepath.Dir(second)) || !exists(other) {
		t.Error("ending a session must remove its files, and no others")
	}
}
