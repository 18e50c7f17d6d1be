package launch

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// runWithPipe runs a browser that ignores --load-extension, loading the extension over a DevTools pipe instead.
// The pipe is private to the two processes: no port is opened. The browser quits when the pipe closes.
func runWithPipe(browser *exec.Cmd, extension string) error {
	browserIn, commands, err := os.Pipe()
	if err != nil {
		return err
	}
	defer commands.Close()
	replies, browserOut, err := os.Pipe()
	if err != nil {
		return errors.Join(err, browserIn.Close())
	}
	defer replies.Close()

	browser.Args = append(browser.Args, "--remote-debugging-pipe", "--enable-unsafe-extension-debugging")
	if err = passPipe(browser, browserIn, browserOut); err == nil {
		err = browser.Start()
	}
	if err := errors.Join(err, browserIn.Close(), browserOut.Close()); err != nil {
		return err
	}
	if err := loadUnpacked(commands, replies, extension); err != nil {
		_ = terminate(browser.Process)
		return errors.Join(err, browser.Wait())
	}
	return browser.Wait()
}

// loadUnpacked makes one DevTools call. Messages on the pipe are JSON, each ended by a NUL.
func loadUnpacked(commands io.Writer, replies io.Reader, extension string) error {
	const id = 1
	call, err := json.Marshal(map[string]any{"id": id, "method": "Extensions.loadUnpacked", "params": map[string]string{"path": extension}})
	if err != nil {
		return err
	}
	if _, err := commands.Write(append(call, 0)); err != nil {
		return fmt.Errorf("it closed its DevTools pipe: %w", err)
	}
	for messages := bufio.NewReader(replies); ; {
		message, err := messages.ReadBytes(0)
		if err != nil {
			return fmt.Errorf("it closed its DevTools pipe: %w", err)
		}
		var reply struct {
			ID    int
			Error *struct{ Message string }
		}
		if json.Unmarshal(message[:len(message)-1], &reply) != nil || reply.ID != id {
			continue
		}
		if reply.Error != nil {
			return fmt.Errorf("it refused the extension (%s); a policy may forbid unpacked extensions, or the browser may need an update", reply.Error.Message)
		}
		return nil
	}
}
