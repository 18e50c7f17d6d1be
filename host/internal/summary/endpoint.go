package summary

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

// Endpoint is a model behind an OpenAI-compatible chat completions API.
type Endpoint struct {
	BaseURL, APIKey string
	// ContextWindow is in tokens. The API has no way to ask for it.
	ContextWindow int
	// Timeout bounds each answer. Zero sets no limit.
	Timeout time.Duration
	// Transport is nil for Go's default.
	Transport http.RoundTripper
}

// Complete implements Model.
func (e Endpoint) Complete(ctx context.Context, request *wire.Complete) (*wire.Completion, error) {
	completion := &wire.Completion{Model: request.GetModel(), ContextWindow: uint32(e.ContextWindow)}
	if request.GetDescribe() {
		return completion, nil
	}

	settings := openai.DefaultConfig(e.APIKey)
	settings.BaseURL = strings.TrimSuffix(strings.TrimRight(e.BaseURL, "/"), "/chat/completions")
	settings.HTTPClient = &http.Client{Transport: e.Transport, Timeout: e.Timeout}
	response, err := openai.NewClientWithConfig(settings).CreateChatCompletion(ctx, chatRequest(request))
	switch {
	case err != nil:
		return nil, cmp.Or(ctx.Err(), e.failure(err))
	case len(response.Choices) > 0:
		completion.Text = response.Choices[0].Message.Content
		completion.Truncated = response.Choices[0].FinishReason == openai.FinishReasonLength
	}
	return completion, nil
}

func (e Endpoint) failure(err error) error {
	code, words := fault.Network, err.Error()
	if refusal, ok := errors.AsType[*openai.APIError](err); ok {
		code, words = fault.HTTPStatus, refusal.HTTPStatus+": "+refusal.Message
	} else if refusal, ok := errors.AsType[*openai.RequestError](err); ok {
		code, words = fault.HTTPStatus, refusal.HTTPStatus
	} else if errors.Is(err, context.DeadlineExceeded) {
		code, words = fault.Timeout, "no answer in time; summary.timeoutMs sets the limit"
	} else if failed, ok := errors.AsType[*url.Error](err); ok {
		words = failed.Err.Error() // without the URL, which may hold a login
	}
	if e.APIKey != "" {
		words = strings.ReplaceAll(words, e.APIKey, "***") // servers quote the key that they reject
	}
	return fault.New(code, "%s: %s. Check the summary settings.", address.Redact(e.BaseURL), text.Clip(words, 300))
}

//nolint:staticcheck // MaxTokens is deprecated only at OpenAI
func chatRequest(request *wire.Complete) openai.ChatCompletionRequest {
	chat := openai.ChatCompletionRequest{
		Model:           request.GetModel(),
		MaxTokens:       int(request.GetMaxTokens()),
		ReasoningEffort: request.GetReasoningEffort(),
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: request.GetSystem()},
			userMessage(request),
		},
	}
	// Compatible servers know max_tokens; OpenAI's reasoning models accept only its newer name.
	if errors.Is(openai.NewReasoningValidator().Validate(chat), openai.ErrReasoningModelMaxTokensDeprecated) {
		chat.MaxTokens, chat.MaxCompletionTokens = 0, chat.MaxTokens
	}
	return chat
}

func userMessage(request *wire.Complete) openai.ChatCompletionMessage {
	if len(request.GetImages()) == 0 {
		return openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: request.GetPrompt()}
	}
	parts := []openai.ChatMessagePart{{Type: openai.ChatMessagePartTypeText, Text: request.GetPrompt()}}
	for _, image := range request.GetImages() {
		link := "data:" + image.GetMediaType() + ";base64," + base64.StdEncoding.EncodeToString(image.GetData())
		parts = append(parts, openai.ChatMessagePart{
			Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: link},
		})
	}
	return openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, MultiContent: parts}
}
