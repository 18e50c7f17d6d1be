package install_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"tabwire/e2e/rig"
)

// ignoresLoadExtension makes Chromium behave as Google Chrome does.
const ignoresLoadExtension = `for arg; do shift; case $arg in --load-extension=*) ;; *) set -- "$@" "$arg" ;; esac; done`

func TestTheFirstCallStartsOneBrowserWhoseLoginsOutliveStop(t *testing.T) {
	for name, prelude := range map[string]string{"chromium": "", "google-chrome": ignoresLoadExtension} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cli, starts := browserOnPath(t, newCLI(t, "auto"), name, prelude)
			site := accounts(t)
			if hosts := cli.JSON(t, "status").Browsers; len(hosts)+len(pids(starts)) > 0 {
				t.Fatalf("status started something: %v", hosts)
			}

			var clients sync.WaitGroup
			for range 8 {
				clients.Go(func() {
					if answer := cli.JSON(t, "read", site+"/login?as=ada"); answer.Route != "fetch" {
						t.Errorf("a client got %+v", answer)
					}
				})
			}
			clients.Wait()
			first := up(t, cli)
			if len(pids(starts)) != 1 || first.Kind != "headless" || first.Label != "managed" {
				t.Fatalf("eight clients started %d browsers; the host is %+v", len(pids(starts)), first)
			}
			cli.With("DISPLAY=:0").Fails(t, "no_browser", "already running headless", "up", "--browser", "visible")

			cli.OK(t, "stop")
			if alive(pids(starts)[0]) || len(cli.JSON(t, "status").Browsers) > 0 {
				t.Fatal("stop returned with the browser or its host still running")
			}
			expectUser(t, cli, site, "ada")
			if second := up(t, cli); second.ID != first.ID {
				t.Errorf("the extension lost its storage: the profile was %s and is %s", first.ID, second.ID)
			}
		})
	}
}

func TestAManagedBrowserRecoversFromEachKill(t *testing.T) {
	t.Parallel()
	cli, starts := browserOnPath(t, newCLI(t, "headless"), "chromium", "")
	site := accounts(t)
	kill := func(pid int) {
		_ = syscall.Kill(pid, syscall.SIGKILL)
		rig.Eventually(t, "the killed process has gone", func() bool { return !alive(pid) })
	}

	kill(up(t, cli).PID)
	expectUser(t, cli, site, "nobody")
	if len(pids(starts)) != 1 {
		t.Errorf("a killed host made %d browsers", len(pids(starts)))
	}

	kill(pids(starts)[0])
	rig.Eventually(t, "the host has followed its browser", func() bool { return len(hosts(cli)) == 0 })
	expectUser(t, cli, site, "nobody")

	browser := pids(starts)[1]
	stat := string(must(os.ReadFile("/proc/" + strconv.Itoa(browser) + "/stat")))
	kill(must(strconv.Atoi(strings.Fields(stat[strings.LastIndex(stat, ")"):])[2])))
	rig.Eventually(t, "the browser has followed its supervisor", func() bool { return !alive(browser) && len(hosts(cli)) == 0 })
	expectUser(t, cli, site, "nobody")
}

func TestAFreshProfileSharesNothingAndLeavesNothing(t *testing.T) {
	t.Parallel()
	cli, _ := browserOnPath(t, newCLI(t, "auto").With(display(t)), "chromium", "")
	site := accounts(t)
	cli.Read(t, site+"/login?as=ada")
	if kind := up(t, cli).Kind; kind != "visible" {
		t.Errorf("with a display, auto started a %s browser", kind)
	}

	fresh := up(t, cli, "--fresh").Label
	expectUser(t, cli, site, "nobody", "--profile", fresh)
	expectUser(t, cli, site, "ada")
	cli.OK(t, "stop", "--profile", fresh)

	if left := must(filepath.Glob(filepath.Join(cli.Home, "*", "*"+fresh+"*"))); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
	if hosts := cli.JSON(t, "status").Browsers; len(hosts) != 1 || hosts[0].Label != "managed" {
		t.Errorf("after stopping the fresh profile, the hosts are %+v", hosts)
	}
	cli.Fails(t, "not_found", `"managed"`, "up", "--profile", fresh)
}

func TestWithNoBrowserAutoReadsOverHTTPAndTheOtherModesSayWhyNot(t *testing.T) {
	t.Parallel()
	cli := newCLI(t, "auto").With("PATH=")
	if route := cli.Read(t, accounts(t)+"/me").Route; route != "http" {
		t.Errorf("the route is %q", route)
	}
	cli.Fails(t, "no_browser", "--browser none", "up", "--browser", "headless")
	cli.Fails(t, "no_browser", "no display", "up", "--browser", "visible")
	cli.Fails(t, "no_browser", "tabwire install", "up", "--browser", "everyday")
	cli.Fails(t, "bad_input", "headless", "up", "--browser", "firefox")
	cli.With("TABWIRE_EXECUTABLE=~/gone").Fails(t, "no_browser", filepath.Join(cli.Dir, "gone"), "up")
}

func TestABrowserThatCannotStartIsQuoted(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"chromium", "google-chrome"} {
		cli, _ := browserOnPath(t, newCLI(t, "headless"), name, "echo libnss3.so is missing >&2; exit 127")
		cli.Fails(t, "no_browser", "libnss3.so is missing", "up")
		cli, _ = browserOnPath(t, cli, name, "exit 0")
		cli.Fails(t, "no_browser", "stopped at once", "up")
	}
}

func TestALongHomeWorks(t *testing.T) {
	t.Parallel()
	cli := newCLI(t, "none")
	cli.Env = append(cli.Env, "TABWIRE_HOME="+filepath.Join(cli.Dir, strings.Repeat("a long näme/", 20)))
	expectUser(t, cli, accounts(t), "nobody")
}

func TestTheManagedBrowserStartsInAHomeThatIsNotASCIIWithNoLocale(t *testing.T) {
	t.Parallel()
	cli, _ := browserOnPath(t, newCLI(t, "headless"), "chromium", "")
	user := filepath.Join(cli.Dir, "Zoë")
	cli = cli.With("HOME="+user, "TABWIRE_HOME="+filepath.Join(user, "tw"))
	t.Cleanup(func() { cli.Run(t, "stop") })
	expectUser(t, cli, accounts(t), "nobody")
}
