//go:build unix

package socket

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tabwire/bridge/home"
)

// TestMain lets the test binary stand in for a host or a client in another process.
func TestMain(m *testing.M) {
	if dir := os.Getenv("TEST_HOST_IN"); dir != "" {
		if _, err := Listen(home.Dir(dir), Host{ID: "a", Kind: Everyday}); err != nil {
			panic(err)
		}
		fmt.Println("listening")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	if path := os.Getenv("TEST_CLIENT_OF"); path != "" {
		conn, err := net.Dial("unix", path)
		if err != nil {
			panic(err)
		}
		said, _ := io.ReadAll(conn)
		fmt.Printf("connected and heard %q", said)
		return
	}
	os.Exit(m.Run())
}

// greeter listens, and sends each client the host's id.
func greeter(t *testing.T, dir home.Dir, host Host) *Listener {
	t.Helper()
	listener, err := Listen(dir, host)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			fmt.Fprint(conn, host.ID)
			conn.Close()
		}
	}()
	return listener
}

// roll dials every discovered host, and returns "label=id" for each.
func roll(t *testing.T, dir home.Dir) string {
	t.Helper()
	hosts, err := Discover(dir)
	if err != nil {
		t.Fatal(err)
	}
	var answers []string
	for _, host := range hosts {
		conn, err := Dial(t.Context(), host.Socket)
		if err != nil {
			t.Fatal(err)
		}
		id, _ := io.ReadAll(conn)
		conn.Close()
		answers = append(answers, host.Label+"="+string(id))
	}
	return strings.Join(answers, " ")
}

func expectRoll(t *testing.T, dir home.Dir, want string) {
	t.Helper()
	if got := roll(t, dir); got != want {
		t.Fatalf("hosts are %q, want %q", got, want)
	}
}

func chrome(id string) Host { return Host{ID: id, Kind: Everyday, Browser: "Google Chrome"} }

func TestSocketIsPrivateAndGoesWithItsHost(t *testing.T) {
	for name, folder := range map[string]string{"short": "", "too long for sun_path": strings.Repeat("deep [ü]/", 30)} {
		t.Run(name, func(t *testing.T) {
			dir := home.Dir(filepath.Join(t.TempDir(), folder))
			listener := greeter(t, dir, chrome("../../a"))
			expectRoll(t, dir, "chrome=../../a")
			path := listener.Host().Socket
			for file, want := range map[string]fs.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
				if info, err := os.Stat(file); err != nil || info.Mode().Perm() != want {
					t.Errorf("%s: %v, %v; want mode %v", file, info, err, want)
				}
			}
			if err := listener.Close(); err != nil {
				t.Fatal(err)
			}
			expectRoll(t, dir, "")
			if filepath.Dir(path) != dir.Run() {
				path = filepath.Dir(path)
			}
			if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%s was left behind: %v", path, err)
			}
		})
	}
}

func TestDiscoverWritesNothing(t *testing.T) {
	dir := home.Dir(t.TempDir())
	expectRoll(t, dir, "")
	if entries, _ := os.ReadDir(string(dir)); len(entries) > 0 {
		t.Errorf("Discover created %v", entries)
	}
}

func TestKilledHostIsNotListedAndIsReplaced(t *testing.T) {
	dir := home.Dir(t.TempDir())
	host := exec.Command(os.Args[0])
	host.Env = []string{"TEST_HOST_IN=" + string(dir)}
	stdin, _ := host.StdinPipe()
	defer stdin.Close()
	stdout, _ := host.StdoutPipe()
	if err := host.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = bufio.NewReader(stdout).ReadString('\n')
	hosts, _ := Discover(dir)
	if len(hosts) != 1 || hosts[0].PID != host.Process.Pid {
		t.Fatalf("hosts are %v, want one with pid %d", hosts, host.Process.Pid)
	}
	_ = host.Process.Kill()
	_ = host.Wait()
	if _, err := os.Stat(hosts[0].Socket); err != nil {
		t.Fatalf("the kill left no stale socket to test with: %v", err)
	}
	expectRoll(t, dir, "")
	greeter(t, dir, chrome("a"))
	expectRoll(t, dir, "browser=a")
}

func TestSecondHostWaitsForTheFirstButNeverEvictsIt(t *testing.T) {
	t.Parallel()
	dir := home.Dir(t.TempDir())
	first := greeter(t, dir, chrome("a"))
	if _, err := Listen(dir, chrome("a")); !errors.Is(err, ErrTaken) {
		t.Fatalf("a second Listen gave %v, want ErrTaken", err)
	}
	expectRoll(t, dir, "chrome=a")

	time.AfterFunc(50*time.Millisecond, func() { first.Close() })
	greeter(t, dir, chrome("a"))
	first.Close()
	first.SetLabel("too late")
	expectRoll(t, dir, "chrome=a")
}

func TestDefaultLabelsStayWithTheirProfiles(t *testing.T) {
	dir := home.Dir(t.TempDir())
	a, b := greeter(t, dir, chrome("a")), greeter(t, dir, chrome("b"))
	expectRoll(t, dir, "chrome=a chrome-2=b")
	a.Close()
	b.Close()

	b = greeter(t, dir, chrome("b"))
	greeter(t, dir, chrome("c"))
	expectRoll(t, dir, "chrome-2=b chrome-3=c")
	b.SetLabel("work")
	expectRoll(t, dir, "chrome-3=c work=b")
	b.SetLabel("")
	expectRoll(t, dir, "chrome-2=b chrome-3=c")
}

func TestProfilesThatConnectAtOnceGetDistinctLabels(t *testing.T) {
	dir := home.Dir(t.TempDir())
	labels := make([]string, 8)
	var all sync.WaitGroup
	for i := range labels {
		all.Go(func() {
			listener, err := Listen(dir, chrome(fmt.Sprint(i)))
			if err != nil {
				t.Error(err)
				return
			}
			defer listener.Close()
			labels[i] = listener.Host().Label
		})
	}
	all.Wait()
	slices.Sort(labels)
	if len(slices.Compact(slices.Clone(labels))) != len(labels) {
		t.Errorf("labels repeat: %q", labels)
	}
}
