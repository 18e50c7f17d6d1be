package summary

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/deadline"
)

const (
	maxRetries     = 4
	longestRetry   = time.Minute
	maxAnswerBytes = 8 << 20
)

// busyStatuses pass with time. 529 is Anthropic's "overloaded".
var busyStatuses = []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, 529}

// refusal is an endpoint's error, in whichever way it was sent.
type refusal struct {
	status, message string
	busy            bool
}

func (r *refusal) Error() string {
	if r.message == "" {
		return r.status
	}
	return r.status + ": " + r.message
}

// patientClient asks a busy endpoint again, and turns every other error that it sends into a refusal.
type patientClient struct{ http.Client }

func (c *patientClient) Do(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	for retries := 0; ; retries++ {
		response, err := c.Client.Do(request)
		if err != nil {
			return nil, err
		}
		body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
		_ = response.Body.Close()
		if err != nil {
			return nil, err
		}
		refused := refusalIn(response, body)
		if refused == nil {
			response.Body = io.NopCloser(bytes.NewReader(body))
			return response, nil
		}
		if !refused.busy || retries == maxRetries {
			return nil, refused
		}
		pause := deadline.RetryAfter(response.Header, time.Second<<retries)
		if pause > longestRetry {
			refused.status += fmt.Sprintf(" for the next %s", pause.Round(time.Second))
			return nil, refused
		}
		wire.Report(ctx, "Summarising: the model is busy, so waiting %s", pause.Round(time.Second))
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		request = request.Clone(ctx)
		if request.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
}

// refusalIn also finds the errors that gateways send under HTTP 200, having sent the status before the model answered.
func refusalIn(response *http.Response, body []byte) *refusal {
	var answer struct {
		Error   any
		Message any
	}
	// Gemini puts its error in a list. A body that is not JSON leaves the status to speak.
	_ = json.Unmarshal(bytes.Trim(body, "[] \r\n"), &answer)
	message, _ := answer.Error.(string)
	details, _ := answer.Error.(map[string]any)
	if response.StatusCode < http.StatusMultipleChoices && message == "" && len(details) == 0 {
		return nil
	}
	inner, _ := details["message"].(string)
	outer, _ := answer.Message.(string)
	code := fmt.Sprint(details["code"])
	number, _ := strconv.Atoi(code)
	refused := &refusal{status: response.Status, message: cmp.Or(message, inner, outer)}
	if response.StatusCode < http.StatusMultipleChoices {
		refused.status = "an error"
	}
	// OpenAI sends 429 for an empty account too, which no wait will fill.
	refused.busy = code != "insufficient_quota" && (slices.Contains(busyStatuses, response.StatusCode) || slices.Contains(busyStatuses, number))
	return refused
}
