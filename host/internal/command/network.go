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
	"tabwire/host/internal/fault"
)

var resourceTypes = strings.Fields("document stylesheet image media font script xhr fetch prefetch eventsource manifest ping preflight other")

var networkCommands = []*Command{
	{
		Name: "network requests", Summary: "list the tab's requests", Run: listRequests,
		Flags: []Flag{
			{Name: "filter", Value: "TEXT", Help: "only URLs that hold this, or match it as a glob"},
			{Name: "type", Value: "LIST", Help: "only these, such as xhr,fetch"},
			{Name: "method", Value: "METHOD", Help: "only this method"},
			{Name: "status", Value: "CODES", Help: "only 200, 4xx, 400-499 or failed"},
			{Name: "clear", Help: "then forget all requests"},
		},
	},
	{Name: "network request", Usage: "ID", Summary: "print one request with its headers and bodies", Run: showRequest},
}

type exchangeTest func(*wire.NetworkExchange) bool

var statusPattern = regexp.MustCompile(`^([1-5])xx$|^(\d{3})(?:-(\d{3}))?$`)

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

func (c *Call) requestFilter() (exchangeTest, error) {
	types, err := c.list("type", resourceTypes...)
	if err != nil {
		return nil, err
	}
	hasStatus := func(*wire.NetworkExchange) bool { return true }
	if c.Has("status") {
		if hasStatus, err = statusTest(c.Flag("status")); err != nil {
			return nil, err
		}
	}
	url, err := regexp.Compile("(?i)" + globPattern(c.Flag("filter")))
	if err != nil {
		return nil, fault.New(fault.BadInput, "--filter cannot be used: %v", err)
	}
	return func(e *wire.NetworkExchange) bool {
		return url.MatchString(e.GetUrl()) && hasStatus(e) &&
			(types == nil || slices.Contains(types, strings.ToLower(e.GetResourceType()))) &&
			(!c.Has("method") || strings.EqualFold(c.Flag("method"), e.GetMethod()))
	}, nil
}

func listRequests(ctx context.Context, c *Call) (*Output, error) {
	passes, err := c.requestFilter()
	if err != nil {
		return nil, err
	}
	acted, err := c.Act(ctx, &wire.Act{Quiet: true, Step: &wire.Act_Requests{Requests: &wire.RequestsStep{Clear: c.On("clear")}}})
	if err != nil {
		return nil, err
	}
	var shown []string
	requests := []map[string]any{}
	for _, exchange := range acted.GetExchanges() {
		if passes(exchange) {
			shown, requests = append(shown, requestLine(exchange, maxURL)), append(requests, requestData(exchange))
		}
	}
	none := "No requests."
	if all := len(acted.GetExchanges()); all > 0 {
		none = "No match among " + plural(all, "request") + "."
	}
	return c.listing(shown, none, acted.GetNote(), map[string]any{"requests": requests}), nil
}

func requestLine(e *wire.NetworkExchange, longestURL int) string {
	outcome := e.GetError()
	if e.GetStatus() > 0 {
		outcome = strings.TrimSpace(fmt.Sprint(e.GetStatus(), " ", outcome))
	}
	return fmt.Sprintf("[%d] %s %s (%s) %s", e.GetId(), e.GetMethod(), shorten(e.GetUrl(), longestURL), e.GetResourceType(), cmp.Or(outcome, "pending"))
}

func requestData(e *wire.NetworkExchange) map[string]any {
	data := map[string]any{
		"requestId": strconv.Itoa(int(e.GetId())), "method": e.GetMethod(), "url": e.GetUrl(), "resourceType": e.GetResourceType(),
		"status": e.GetStatus(), "mimeType": e.GetMimeType(), "timestamp": math.Round(e.GetStarted()), "durationMs": math.Round(e.GetTotalMs()),
	}
	if e.GetError() != "" {
		data["error"] = e.GetError()
	}
	return data
}

func showRequest(ctx context.Context, c *Call) (*Output, error) {
	id, err := wholeNumber("The request's id", strings.Trim(c.Arg(0), "[]"), 1, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	acted, err := c.Act(ctx, &wire.Act{Quiet: true, Step: &wire.Act_Request{Request: &wire.RequestStep{Id: uint32(id)}}})
	if err != nil {
		return nil, err
	}
	e := acted.GetExchanges()[0]
	output := &Output{Data: requestData(e)}
	body := e.GetResponseBody()
	if problem := e.GetBodyProblem(); problem != "" {
		output.Footer, output.Data["bodyProblem"] = "No response body: "+problem+".", problem
	} else if e.GetBase64() && body != "" {
		file, err := c.saveBody(body)
		if err != nil {
			return nil, err
		}
		body, output.Files, output.Data["path"] = "", []File{file}, file.Path
	}
	maps.Copy(output.Data, map[string]any{
		"headers": e.GetRequestHeaders(), "postData": e.GetRequestBody(), "responseHeaders": e.GetResponseHeaders(), "responseBody": body,
	})
	output.Page = lines(requestLine(e, math.MaxInt),
		section("Request headers", headerLines(e.GetRequestHeaders())), section("Request body", e.GetRequestBody()),
		section("Response headers", headerLines(e.GetResponseHeaders())), section("Response body", body))
	return output, nil
}

func (c *Call) saveBody(encoded string) (File, error) {
	content, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return File{}, fmt.Errorf("the browser sent a damaged body: %w", err)
	}
	return c.keep("Response body", "body"+cmp.Or(mimetype.Detect(content).Extension(), ".bin"), content)
}

func section(title, text string) string {
	if text == "" {
		return ""
	}
	return title + ":\n" + text
}

func headerLines(headers map[string]string) string {
	var shown []string
	for _, header := range sortedPairs(headers) {
		shown = append(shown, "  "+header.Name+": "+header.Value)
	}
	return lines(shown...)
}
