package command

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/snapshot"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/text"
)

// changes is what the steps of one command did, taken together.
type changes struct{ *wire.PageChanges }

func summarise(steps []*wire.PageChanges, arrived bool) changes {
	all := &wire.PageChanges{}
	for _, step := range steps {
		if navigation := step.GetNavigation(); navigation != nil {
			all.Navigation = nil
			if !navigation.GetSameDocument() {
				all.Appeared, all.MoreAppeared, all.Vanished = nil, 0, 0
			}
		}
		more, vanished := all.GetMoreAppeared()+step.GetMoreAppeared(), all.GetVanished()+step.GetVanished()
		proto.Merge(all, step)
		all.MoreAppeared, all.Vanished, all.Dialog = more, vanished, step.GetDialog()
	}
	if arrived && !all.GetNavigation().GetUnfinished() {
		all.Navigation = nil
	}
	return changes{all}
}

// text lists the changes, which quote the page.
func (c changes) text(tab *wire.DrivenTab) string {
	var out []string
	add := func(format string, args ...any) { out = append(out, fmt.Sprintf(format, args...)) }
	for _, write := range c.GetWrites() {
		add("%s%s", writeLine(write), earlier(write.GetEarlier()))
	}
	for _, invalid := range c.GetInvalid() {
		add("%s", invalidLine(invalid))
	}
	for _, message := range c.GetErrors() {
		add("Page error: %s", message)
	}
	for _, dialog := range c.GetAnswered() {
		if dialog.GetType() == "alert" {
			add("Alert, dismissed: %s", wording.Quote(dialog.GetMessage()))
		} else {
			add("The page asked to stay, and was left.")
		}
	}
	if navigation := c.GetNavigation(); navigation != nil {
		add("%s%s", navigationLine(navigation, tab), earlier(navigation.GetEarlier()))
	}
	for _, id := range c.GetClosed() {
		add("Tab %s closed.", id)
	}
	if len(c.GetClosed()) > 0 && tab != nil {
		add("Current tab: %s", tabLine(tab))
	}
	for _, opened := range c.GetOpened() {
		add("New tab, not switched to: %s%s", tabLine(opened), earlier(slices.Contains(c.GetEarlierTabs(), opened.GetId())))
	}
	for _, name := range c.GetDownloads() {
		add("Download started: %s%s", name, earlier(slices.Contains(c.GetEarlierDownloads(), name)))
	}
	if c.GetFileChooser() {
		add("The page asks for a file. Use `upload` on the same target.")
	}
	if len(c.GetAppeared()) > 0 {
		add("Appeared:")
	}
	for _, node := range c.GetAppeared() {
		add("%s", snapshot.Line(node, 0))
	}
	if more := c.GetMoreAppeared(); more > 0 {
		add("… and %d more, which a snapshot shows.", more)
	}
	if gone := int(c.GetVanished()); gone > 0 {
		add("Gone: %s.", text.Plural(gone, "element"))
	}
	if dialog := c.GetDialog(); dialog != nil {
		add("%s", dialogLine(dialog))
	}
	return strings.Join(out, "\n")
}

// advice is our own word on the changes.
func (c changes) advice() string {
	if dialog := c.GetDialog(); dialog != nil {
		return fmt.Sprintf("⚠ The %s dialog blocks the page until `dialog accept` or `dialog dismiss`.", dialog.GetType())
	}
	return ""
}

func (c changes) addTo(data object, tab *wire.DrivenTab) {
	if proto.Size(c.PageChanges) == 0 {
		return
	}
	if encoded, err := protojson.Marshal(c.PageChanges); err == nil {
		data["changes"] = json.RawMessage(encoded)
	}
	if c.GetDialog() != nil {
		data["dialogOpened"] = true
	}
	if _, taken := data["url"]; !taken && c.GetNavigation() != nil {
		data["url"] = tab.GetUrl()
	}
}

func earlier(is bool) string {
	if is {
		return " (from an earlier step)"
	}
	return ""
}

func writeLine(write *wire.PageWrite) string {
	request := write.GetMethod() + " " + wording.URL(write.GetUrl())
	switch status := write.GetStatus(); {
	case write.GetUrl() == "":
		return write.GetMethod() + " to a site that this session may not read"
	case status >= 400:
		return fmt.Sprintf("⚠ %s failed: HTTP %d", request, status)
	case status > 0:
		return fmt.Sprintf("%s was answered: HTTP %d", request, status)
	case write.GetError() != "":
		return fmt.Sprintf("⚠ %s failed: %s", request, write.GetError())
	}
	return fmt.Sprintf("⚠ %s has no answer yet", request)
}

func invalidLine(invalid *wire.InvalidField) string {
	line := "Invalid: " + strings.TrimPrefix(snapshot.Line(invalid.GetField(), 0), "- ")
	if message := invalid.GetMessage(); message != "" {
		line += ". The page says " + wording.Quote(message)
	}
	return line
}

func navigationLine(navigation *wire.PageNavigation, tab *wire.DrivenTab) string {
	url := wording.URL(tab.GetUrl())
	switch status := navigation.GetStatus(); {
	case navigation.GetSameDocument():
		return "URL is now " + url
	case navigation.GetError() != "" && status == 0:
		return fmt.Sprintf("⚠ Navigation to %s failed: %s", url, navigation.GetError())
	case status >= 400:
		return fmt.Sprintf("⚠ Navigated to an error page: %s (HTTP %d) %s", url, status, wording.Quote(wording.Title(tab.GetTitle())))
	}
	line := "Navigated to " + url
	if status := navigation.GetStatus(); status > 0 {
		line += fmt.Sprintf(" (HTTP %d)", status)
	}
	if title := tab.GetTitle(); title != "" {
		line += " " + wording.Quote(wording.Title(title))
	}
	if navigation.GetUnfinished() {
		line += ", which is still loading"
	}
	return line
}

func dialogLine(dialog *wire.PageDialog) string {
	line := fmt.Sprintf("Dialog (%s): %s", dialog.GetType(), wording.Quote(dialog.GetMessage()))
	if text := dialog.GetDefaultPrompt(); text != "" {
		line += ", default " + wording.Quote(wording.Title(text))
	}
	return line
}
