package command

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"tabwire/bridge/wire"
)

type object = map[string]any

type pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func sortedPairs(values map[string]string) []pair {
	pairs := []pair{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, pair{name, values[name]})
	}
	return pairs
}

// harOf writes HAR 1.2, in which -1 is a size that is not known.
func harOf(exchanges []*wire.NetworkExchange) object {
	entries := []object{}
	for _, e := range exchanges {
		total := max(e.GetTotalMs(), e.GetWaitMs())
		entries = append(entries, object{
			"startedDateTime": time.UnixMilli(int64(e.GetStarted())).UTC().Format("2006-01-02T15:04:05.000Z"),
			"time":            total, "request": harRequest(e), "response": harResponse(e), "cache": object{},
			"timings":       object{"send": 0, "wait": e.GetWaitMs(), "receive": total - e.GetWaitMs()},
			"_resourceType": strings.ToLower(e.GetResourceType()),
		})
	}
	return object{"log": object{"version": "1.2", "creator": object{"name": "tabwire", "version": wire.Version}, "entries": entries}}
}

func harRequest(e *wire.NetworkExchange) object {
	query := []pair{}
	if address, err := url.Parse(e.GetUrl()); err == nil {
		values := address.Query()
		for _, name := range slices.Sorted(maps.Keys(values)) {
			for _, value := range values[name] {
				query = append(query, pair{name, value})
			}
		}
	}
	request := object{
		"method": e.GetMethod(), "url": e.GetUrl(), "httpVersion": e.GetProtocol(), "cookies": []pair{},
		"headers": sortedPairs(e.GetRequestHeaders()), "queryString": query, "headersSize": -1, "bodySize": -1,
	}
	if body := e.GetRequestBody(); body != "" {
		request["postData"] = object{"mimeType": headerValue(e.GetRequestHeaders(), "Content-Type"), "text": body}
	}
	return request
}

func harResponse(e *wire.NetworkExchange) object {
	body := e.GetResponseBody()
	content := object{"size": len(body), "mimeType": e.GetMimeType()}
	if body != "" {
		content["text"] = body
	}
	if e.GetBase64() {
		content["encoding"], content["size"] = "base64", len(strings.TrimRight(body, "="))*3/4
	}
	if problem := e.GetBodyProblem(); problem != "" {
		content["comment"] = "No body: " + problem
	}
	response := object{
		"status": e.GetStatus(), "statusText": e.GetStatusText(), "httpVersion": e.GetProtocol(), "cookies": []pair{},
		"headers": sortedPairs(e.GetResponseHeaders()), "content": content, "redirectURL": headerValue(e.GetResponseHeaders(), "Location"),
		"headersSize": -1, "bodySize": -1, "_transferSize": e.GetTransferredBytes(),
	}
	if e.GetError() != "" {
		response["_error"] = e.GetError()
	}
	return response
}

func headerValue(headers map[string]string, wanted string) string {
	for name, value := range headers {
		if strings.EqualFold(name, wanted) {
			return value
		}
	}
	return ""
}
