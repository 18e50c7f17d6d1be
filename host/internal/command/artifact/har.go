package artifact

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/har"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/wording"
)

// unknownSize is HAR's value for a size that was not measured.
const unknownSize = -1

// These extend the library's types with Chrome's own fields, whose names start with an underscore.
type (
	harLog struct {
		har.Log
		Entries []harEntry `json:"entries"`
	}
	harEntry struct {
		har.Entry
		Response     harResponse `json:"response"`
		ResourceType string      `json:"_resourceType"`
	}
	harResponse struct {
		har.Response
		Content      harContent `json:"content"`
		TransferSize float64    `json:"_transferSize"`
		Error        string     `json:"_error,omitempty"`
	}
	harContent struct {
		har.Content
		// The library's Text is bytes, which would always be written as base64.
		Text string `json:"text,omitempty"`
	}
)

// HAR writes requests as HAR 1.2.
func HAR(exchanges []*wire.NetworkExchange) ([]byte, error) {
	log := harLog{har.Log{Version: "1.2", Creator: &har.Creator{Name: "tabwire", Version: wire.Version}}, []harEntry{}}
	for _, e := range exchanges {
		total := max(e.GetTotalMs(), e.GetWaitMs())
		log.Entries = append(log.Entries, harEntry{
			Entry: har.Entry{
				StartedDateTime: time.UnixMilli(int64(e.GetStarted())).UTC().Format("2006-01-02T15:04:05.000Z"),
				Time:            total, Request: requestOf(e), Cache: &har.Cache{},
				Timings: &har.Timings{Wait: e.GetWaitMs(), Receive: total - e.GetWaitMs()},
			},
			Response: responseOf(e), ResourceType: strings.ToLower(e.GetResourceType()),
		})
	}
	return wording.JSON(map[string]harLog{"log": log})
}

func requestOf(e *wire.NetworkExchange) *har.Request {
	request := &har.Request{
		Method: e.GetMethod(), URL: e.GetUrl(), HTTPVersion: e.GetProtocol(), Cookies: []*har.Cookie{},
		Headers: sortedPairs(e.GetRequestHeaders()), QueryString: []*har.NameValuePair{}, HeadersSize: unknownSize, BodySize: unknownSize,
	}
	if address, err := url.Parse(e.GetUrl()); err == nil {
		values := address.Query()
		for _, name := range slices.Sorted(maps.Keys(values)) {
			for _, value := range values[name] {
				request.QueryString = append(request.QueryString, &har.NameValuePair{Name: name, Value: value})
			}
		}
	}
	if body := e.GetRequestBody(); body != "" {
		request.PostData = &har.PostData{MimeType: headerValue(e.GetRequestHeaders(), "Content-Type"), Params: []*har.Param{}, Text: body}
	}
	return request
}

func responseOf(e *wire.NetworkExchange) harResponse {
	body := e.GetResponseBody()
	content := harContent{har.Content{Size: int64(len(body)), MimeType: e.GetMimeType()}, body}
	if e.GetBase64() {
		content.Encoding, content.Size = "base64", int64(len(strings.TrimRight(body, "="))*3/4)
	}
	if problem := e.GetBodyProblem(); problem != "" {
		content.Comment = "No body: " + problem
	}
	return harResponse{
		Response: har.Response{
			Status: int64(e.GetStatus()), StatusText: e.GetStatusText(), HTTPVersion: e.GetProtocol(), Cookies: []*har.Cookie{},
			Headers: sortedPairs(e.GetResponseHeaders()), RedirectURL: headerValue(e.GetResponseHeaders(), "Location"),
			HeadersSize: unknownSize, BodySize: unknownSize,
		},
		Content: content, TransferSize: e.GetTransferredBytes(), Error: e.GetError(),
	}
}

func sortedPairs(values map[string]string) []*har.NameValuePair {
	pairs := []*har.NameValuePair{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, &har.NameValuePair{Name: name, Value: values[name]})
	}
	return pairs
}

func headerValue(headers map[string]string, wanted string) string {
	for name, value := range headers {
		if strings.EqualFold(name, wanted) {
			return value
		}
	}
	return ""
}
