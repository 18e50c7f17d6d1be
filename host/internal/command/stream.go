package command

import (
	"fmt"
	"math"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/text"
)

// streamSummary ends the line of a WebSocket or an event stream.
func streamSummary(e *wire.NetworkExchange) string {
	if e.GetStream() == "" || e.GetStatus() == 0 {
		return ""
	}
	return ", " + text.Plural(int(e.GetMessageCount()), "message") + ", " + e.GetStream()
}

func messageLines(e *wire.NetworkExchange) string {
	var lines []string
	for _, m := range e.GetMessages() {
		line := fmt.Sprintf("  +%.2fs %s", max(0, m.GetTime()-e.GetStarted())/1000, directionOf(m))
		if m.GetEvent() != "" {
			line += " event=" + m.GetEvent()
		}
		if m.GetEventId() != "" {
			line += " id=" + m.GetEventId()
		}
		if m.BinaryBytes != nil {
			line += " " + text.Plural(int(m.GetBinaryBytes()), "byte") + " of binary data"
		} else {
			line += ": " + strings.ReplaceAll(m.GetText(), "\n", "\n    ")
		}
		lines = append(lines, line)
	}
	return wording.Lines(lines...)
}

func directionOf(m *wire.StreamMessage) string {
	if m.GetSent() {
		return "sent"
	}
	return "received"
}

type streamMessage struct {
	Direction   string  `json:"direction"`
	Time        float64 `json:"timestamp"`
	Data        string  `json:"data"`
	BinaryBytes *uint32 `json:"binaryBytes,omitempty"`
	Event       string  `json:"event,omitempty"`
	ID          string  `json:"id,omitempty"`
}

func messageData(e *wire.NetworkExchange) []streamMessage {
	messages := []streamMessage{}
	for _, m := range e.GetMessages() {
		messages = append(messages, streamMessage{directionOf(m), math.Round(m.GetTime()), m.GetText(), m.BinaryBytes, m.GetEvent(), m.GetEventId()})
	}
	return messages
}

func droppedMessages(e *wire.NetworkExchange) string {
	if dropped := int(e.GetMessageCount()) - len(e.GetMessages()); dropped > 0 {
		return fmt.Sprintf("Older messages that were dropped: %d.", dropped)
	}
	return ""
}
