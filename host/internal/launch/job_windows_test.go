package launch

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

// TestAsAServer is the process that an MCP client has put in a job. It says whether what it starts is in that job too.
func TestAsAServer(t *testing.T) {
	flags := map[string]uint32{"open": windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK, "closed": 0}
	role := os.Getenv("TABWIRE_TEST_JOB")
	if role == "" {
		for role := range flags {
			server := exec.Command(os.Args[0], "-test.run=TestAsAServer")
			server.Env = []string{"TABWIRE_TEST_JOB=" + role, "TEMP=" + os.TempDir()}
			if out, err := server.CombinedOutput(); err != nil {
				t.Errorf("in a job that is %s: %v\n%s", role, err, out)
			}
		}
		return
	}
	job, err := windows.CreateJobObject(nil, nil)
	limits := windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{}
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | flags[role]
	if err == nil {
		_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	}
	if err == nil {
		err = windows.AssignProcessToJobObject(job, windows.CurrentProcess())
	}
	if err != nil {
		t.Fatal(err)
	}

	log := filepath.Join(os.TempDir(), "tabwire-job-"+role+".log")
	defer os.Remove(log)
	browser := exec.Command(os.Args[0], "-test.run=^$")
	err = startDetached(browser, log, true)
	if err != nil {
		if role == "open" || !strings.Contains(err.Error(), "would end with this agent") {
			t.Fatal(err)
		}
		return
	}
	var inJob int32
	_ = browser.Process.WithHandle(func(process uintptr) {
		_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("IsProcessInJob").Call(process, uintptr(job), uintptr(unsafe.Pointer(&inJob)))
	})
	_ = browser.Wait()
	if inJob != 0 || !strings.Contains(strings.ToLower(strings.Join(browser.Env, " ")), `comspec=c:\windows\system32\cmd.exe`) {
		t.Errorf("in the job: %d; its variables: %q", inJob, browser.Env)
	}
}
