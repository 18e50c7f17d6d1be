package install

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// Shell returns the path of cmd.exe, whatever the environment lacks.
func Shell() string {
	system, _ := windows.GetSystemDirectory() // with none, the PATH is searched
	return filepath.Join(system, "cmd.exe")
}

// commandFor allows for npm's commands, which are batch files, and cmd.exe has its own rules for quotes:
// it strips the outermost pair, and expands a % once. So the words go in variables, inside one more pair.
func commandFor(ctx context.Context, program string, args ...string) *exec.Cmd {
	if suffix := strings.ToLower(filepath.Ext(program)); suffix != ".cmd" && suffix != ".bat" {
		return exec.CommandContext(ctx, program, args...)
	}
	command := exec.CommandContext(ctx, Shell())
	command.Env = command.Environ()
	var words []string
	for i, word := range append([]string{program}, args...) {
		command.Env = append(command.Env, fmt.Sprintf("TABWIRE_WORD%d=%s", i, strings.ReplaceAll(word, `"`, `""`)))
		words = append(words, fmt.Sprintf(`"%%TABWIRE_WORD%d%%"`, i))
	}
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + strings.Join(words, " ") + `"`}
	return command
}
