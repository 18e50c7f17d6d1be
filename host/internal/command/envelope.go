package command

import (
	"encoding/json"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/command/artifact"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
)

type envelope struct {
	Success bool       `json:"success"`
	Data    any        `json:"data"`
	Error   *string    `json:"error"`
	Code    fault.Code `json:"code,omitempty"`
	Warning string     `json:"warning,omitempty"`
}

func encode(value any) string {
	encoded, err := wording.JSON(value)
	if err != nil {
		return Failure(err)
	}
	return string(encoded)
}

// Failure returns the --json envelope of an error. One that comes from a host may hold its envelope already.
func Failure(err error) string {
	message := err.Error()
	if json.Valid([]byte(message)) {
		return message
	}
	return encode(envelope{Error: &message, Code: fault.CodeOf(err)})
}

func (c *Call) successEnvelope(shown *rendered) (string, error) {
	warning := wording.Lines(c.Notice, summarise(c.changes, false).advice())
	var whole string
	if shown.entries != nil {
		whole = c.withNotice(encode(shown.entries))
	} else {
		whole = encode(envelope{Success: true, Data: shown.data, Warning: warning})
	}
	if !c.overflows(whole) {
		return c.markJSON(whole), nil
	}
	path, err := c.store.Spill("output.json", []byte(whole))
	return c.markJSON(encode(envelope{Success: true, Data: object{"truncated": true, "path": path, "preview": budget.Head(whole, c.budget)}, Warning: warning})), err
}

// failureEnvelope gives the whole JSON if it fits, and otherwise the failure and the files that were saved.
func (c *Call) failureEnvelope(failure *wire.Fault, whole string, saved []artifact.File) *wire.Fault {
	if c.overflows(whole) {
		message := budget.Head(failure.GetMessage(), c.budget)
		for _, file := range saved {
			message = wording.Lines(message, file.String())
		}
		data := object{"truncated": true}
		// A full disk must not hide the failure itself, least of all an unknown outcome.
		if path, err := c.store.Spill("output.json", []byte(whole)); err == nil {
			data["path"] = path
		}
		whole = encode(envelope{Data: data, Error: &message, Code: fault.CodeOf(failure)})
	}
	return &wire.Fault{Code: failure.GetCode(), Message: c.markJSON(c.withNotice(whole))}
}

// withNotice adds the warning to an envelope that has none, or to the first entry of a batch.
func (c *Call) withNotice(whole string) string {
	if c.Notice == "" {
		return whole
	}
	return strings.Replace(whole, "{", `{"warning":`+encode(c.Notice)+",", 1)
}

// markJSON marks an envelope whole, since any of its strings may be the page's.
func (c *Call) markJSON(envelope string) string {
	if c.Mark == nil {
		return envelope
	}
	return c.Mark(c.tab.GetUrl(), envelope)
}

// overflows allows JSON three budgets: a snapshot has been fitted already, and its table of refs about doubles it.
func (c *Call) overflows(text string) bool { return c.budget > 0 && len(text) > 3*c.budget }
