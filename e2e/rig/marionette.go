package rig

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"tabwire/webext"
)

//go:embed marionette.js
var devToolsInFirefox string

// marionette is Firefox's remote control, one command at a time. It stays in the browser's own window.
type marionette struct {
	turn   sync.Mutex
	conn   net.Conn
	reader *bufio.Reader
}

func dialMarionette(port int) (*marionette, error) {
	conn, err := net.Dial("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, err
	}
	m := &marionette{conn: conn, reader: bufio.NewReader(conn)}
	if _, err := m.receive(); err != nil {
		return nil, err
	}
	// Left to itself, it would dismiss the dialogs that the add-on has to deal with.
	session := map[string]any{"unhandledPromptBehavior": "ignore", "timeouts": map[string]any{"script": Patience.Milliseconds()}}
	if _, err := m.call("WebDriver:NewSession", session); err != nil {
		return nil, err
	}
	_, err = m.call("Marionette:SetContext", map[string]any{"value": "chrome"})
	return m, err
}

// receive reads one message, which is JSON after its length and a colon.
func (m *marionette) receive() ([]byte, error) {
	var length int
	if err := m.conn.SetReadDeadline(time.Now().Add(2 * Patience)); err != nil {
		return nil, err
	}
	if _, err := fmt.Fscanf(m.reader, "%d:", &length); err != nil {
		return nil, err
	}
	message := make([]byte, length)
	_, err := io.ReadFull(m.reader, message)
	return message, err
}

func (m *marionette) call(command string, params map[string]any) (json.RawMessage, error) {
	m.turn.Lock()
	defer m.turn.Unlock()
	text, err := json.Marshal([]any{0, 1, command, params})
	if err != nil {
		return nil, err
	}
	if _, err := fmt.Fprintf(m.conn, "%d:%s", len(text), text); err != nil {
		return nil, err
	}
	if text, err = m.receive(); err != nil {
		return nil, err
	}
	var failure *struct{ Message string }
	var result struct{ Value json.RawMessage }
	if err := json.Unmarshal(text, &[]any{new(int), new(int), &failure, &result}); err != nil {
		return nil, err
	}
	if failure != nil {
		return nil, fmt.Errorf("%s: %s", command, failure.Message)
	}
	return result.Value, nil
}

// send carries out a DevTools command.
func (m *marionette) send(session, method string, params map[string]any, result any) error {
	value, err := m.call("WebDriver:ExecuteScript", map[string]any{
		"script": devToolsInFirefox + "\nreturn devTools(...arguments);",
		"args":   []any{webext.FirefoxID, Extension, session, method, params},
	})
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(value, result)
}
