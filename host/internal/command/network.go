package command

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/artifact"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
	"tabwire/host/internal/text"
)

var resourceTypes = strings.Fields("document stylesheet image media font script xhr fetch prefetch eventsource websocket manifest ping preflight other")

var networkCommands = []*Entry{
	{
		Name: "network requests", Summary: "list the tab's requests", Parse: parseRequests,
		Flags: []argv.Flag{
			{Name: "filter", Value: "TEXT", Help: "only URLs that hold this, or match it as a glob"},
			{Name: "type", Value: "LIST", Help: "only these, such as xhr,fetch"},
			{Name: "method", Value: "METHOD", Help: "only this method"},
			{Name: "status", Value: "CODES", Help: "only 200, 4xx, 400-499 or failed"},
			{Name: "clear", Help: "then forget all requests"},
		},
	},
	{Name: "network request", Usage: "ID", Summary: "print one request with its headers and bodies, or a stream's messages", Parse: parseRequest},
}

type exchangeTest func(*wire.NetworkExchange) bool

var statusPattern = lazy.Regexp(`^([1-5])xx$|^(\d{3})(?:-(\d{3}))?$`)

func statusTest(typed string) (exchangeTest, error) {
	var tests []exchangeTest
	for word := range strings.SplitSeq(strings.ToLower(strings.ReplaceAll(typed, " ", "")), ",") {
		if word == "failed" {
			tests = append(tests, func(e *wire.NetworkExchange) bool { return e.GetError() != "" })
			continue
		}
		match := statusPattern.FindStringSubmatch(word)
		if match == nil || match[3] != "" && match[3] < match[2] {
			return nil, fault.New(fault.BadInput, "--status takes a code (200), a class (4xx), a range (400-499) or failed, not %.40q.", word)
		}
		least, most := cmp.Or(match[2], match[1]+"00"), cmp.Or(match[3], match[2], match[1]+"99")
		tests = append(tests, func(e *wire.NetworkExchange) bool {
			status := fmt.Sprintf("%03d", e.GetStatus())
			return least <= status && status <= most
		})
	}
	return func(e *wire.NetworkExchange) bool {
		return slices.ContainsFunc(tests, func(test exchangeTest) bool { return test(e) })
	}, nil
}

func requestFilter(in *argv.Line) (exchangeTest, error) {
	types, err := in.List("type", resourceTypes...)
	if err != nil {
		return nil, err
	}
	hasStatus := func(*wire.NetworkExchange) bool { return true }
	if in.Has("status") {
		if hasStatus, err = statusTest(in.Flag("status")); err != nil {
			return nil, err
		}
	}
	url, err := regexp.Compile("(?i)" + globPattern(in.Flag("filter")))
	if err != nil {
		return nil, fault.New(fault.BadInput, "--filter cannot be used: %v", err)
	}
	return func(e *wire.NetworkExchange) bool {
		return url.MatchString(e.GetUrl()) && hasStatus(e) &&
			(types == nil || slices.Contains(types, strings.ToLower(e.GetResourceType()))) &&
			(!in.Has("method") || strings.EqualFold(in.Flag("method"), e.GetMethod()))
	}, nil
}

func requestLine(e *wire.NetworkExchange, url string) string {
	outcome := e.GetError()
	if e.GetStatus() > 0 {
		outcome = strings.TrimSpace(fmt.Sprint(e.GetStatus(), " ", outcome))
	}
	return fmt.Sprintf("[%d] %s %s (%s) %s", e.GetId(), e.GetMethod(), url, e.GetResourceType(), cmp.Or(outcome, "pending")) + streamSummary(e)
}

func requestData(e *wire.NetworkExchange) object {
	data := object{
		"requestId": strconv.Itoa(int(e.GetId())), "method": e.GetMethod(), "url": e.GetUrl(), "resourceType": e.GetResourceType(),
		"status": e.GetStatus(), "mimeType": e.GetMimeType(), "timestamp": math.Round(e.GetStarted()), "durationMs": math.Round(e.GetTotalMs()),
	}
	if e.GetError() != "" {
		data["error"] = e.GetError()
	}
	if e.GetStream() != "" {
		data["stream"], data["messageCount"] = e.GetStream(), e.GetMessageCount()
	}
	return data
}

func (c *Call) saveBody(encoded string) (artifact.File, error) {
	content, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return artifact.File{}, fmt.Errorf("the browser sent a damaged body: %w", err)
	}
	return c.store.Keep("Response body", "body"+cmp.Or(mimetype.Detect(content).Extension(), ".bin"), content)
}

func section(title, text string) string {
	if text == "" {
		return ""
	}
	return title + ":\n" + text
}

type listRequests struct {
	passes exchangeTest
	clear  bool
}

func parseRequests(in *argv.Line) (Command, error) {
	passes, err := requestFilter(in)
	return listRequests{passes, in.On("clear")}, err
}

func (l listRequests) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.Act(ctx, &wire.Act{Quiet: true, Step: &wire.Act_Requests{Requests: &wire.RequestsStep{Clear: l.clear}}})
	list := requestList{total: len(acted.GetExchanges()), note: acted.GetNote(), cleared: l.clear}
	for _, exchange := range acted.GetExchanges() {
		if l.passes(exchange) {
			list.matches = append(list.matches, exchange)
		}
	}
	return list, err
}

type requestList struct {
	matches []*wire.NetworkExchange
	total   int
	note    string
	cleared bool
}

func (l requestList) Output() *Output {
	var shown []string
	requests := []object{}
	for _, e := range l.matches {
		shown, requests = append(shown, requestLine(e, wording.URL(e.GetUrl()))), append(requests, requestData(e))
	}
	none := "No requests."
	if l.total > 0 {
		none = "No match among " + text.Plural(l.total, "request") + "."
	}
	return listing(shown, none, l.note, l.cleared, object{"requests": requests})
}

type showRequest struct{ id uint32 }

func parseRequest(in *argv.Line) (Command, error) {
	id, err := argv.WholeNumber("The request's id", strings.Trim(in.Arg(0), "[]"), 1, math.MaxInt32)
	return showRequest{uint32(id)}, err
}

func (s showRequest) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.Act(ctx, &wire.Act{Quiet: true, Step: &wire.Act_Request{Request: &wire.RequestStep{Id: s.id}}})
	if err != nil {
		return nil, err
	}
	e := acted.GetExchanges()[0]
	if e.GetBodyProblem() != "" || !e.GetBase64() || e.GetResponseBody() == "" {
		return wholeRequest{exchange: e, note: acted.GetNote()}, nil
	}
	file, err := c.saveBody(e.GetResponseBody())
	return wholeRequest{exchange: e, bodyFile: &file}, err
}

type wholeRequest struct {
	exchange *wire.NetworkExchange
	// bodyFile holds a response body that is not text.
	bodyFile *artifact.File
	note     string
}

func (r wholeRequest) Output() *Output {
	e := r.exchange
	output := &Output{Data: requestData(e)}
	body := e.GetResponseBody()
	if problem := e.GetBodyProblem(); problem != "" {
		output.Footer, output.Data["bodyProblem"] = "No response body: "+problem+".", problem
	} else if r.bodyFile != nil {
		body, output.Files, output.Data["path"] = "", []artifact.File{*r.bodyFile}, r.bodyFile.Path
	}
	maps.Copy(output.Data, object{
		"headers": e.GetRequestHeaders(), "postData": e.GetRequestBody(), "responseHeaders": e.GetResponseHeaders(), "responseBody": body,
	})
	content := section("Response body", body)
	if e.GetStream() != "" {
		content = cmp.Or(section("Messages", messageLines(e)), content)
		output.Data["messages"] = messageData(e)
		if output.Footer = wording.Lines(droppedMessages(e), r.note); output.Footer != "" {
			output.Data["note"] = output.Footer
		}
	}
	output.Page = wording.Lines(requestLine(e, e.GetUrl()),
		section("Request headers", headerLines(e.GetRequestHeaders())), section("Request body", e.GetRequestBody()),
		section("Response headers", headerLines(e.GetResponseHeaders())), content)
	return output
}

func headerLines(headers map[string]string) string { return wording.Lines(pairLines("  ", headers)...) }
