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
	settings.HTTPClient = &patientClient{http.Client{Transport: e.Transport, Timeout: e.Timeout}}
	response, err := chatWith(ctx, openai.NewClientWithConfig(settings), chatRequest(request))
	if err != nil {
		return nil, cmp.Or(ctx.Err(), e.failure(err))
	}
	completion.PromptTokens = uint32(max(response.Usage.PromptTokens, 0))
	if len(response.Choices) == 0 {
		return completion, nil
	}
	choice := response.Choices[0]
	if reason := choice.FinishReason; reason == openai.FinishReasonContentFilter || reason == "error" {
		return nil, e.failure(&refusal{status: "the answer broke off", message: string(reason)})
	}
	completion.Text, completion.Truncated = choice.Message.Content, choice.FinishReason == openai.FinishReasonLength
	for _, part := range choice.Message.MultiContent {
		if part.Type == openai.ChatMessagePartTypeText {
			completion.Text += part.Text
		}
	}
	return completion, nil
}

// chatWith renames the token limit for a model that asks for that. No list of such models stays complete.
//
//nolint:staticcheck // MaxTokens is deprecated only at OpenAI
func chatWith(ctx context.Context, client *openai.Client, chat openai.ChatCompletionRequest) (openai.ChatCompletionResponse, error) {
	response, err := client.CreateChatCompletion(ctx, chat)
	refused, _ := errors.AsType[*refusal](err)
	wantsNewName := errors.Is(err, openai.ErrReasoningModelMaxTokensDeprecated) || refused != nil && strings.Contains(refused.message, "max_completion_tokens")
	if !wantsNewName {
		return response, err
	}
	chat.MaxTokens, chat.MaxCompletionTokens = 0, chat.MaxTokens
	return client.CreateChatCompletion(ctx, chat)
}

func (e Endpoint) failure(err error) error {
	code, words, advice := fault.Network, err.Error(), "Check the summary settings."
	if refused, ok := errors.AsType[*refusal](err); ok {
		code = fault.HTTPStatus
		if refused.busy {
			advice = "Try again later."
		}
	} else if errors.Is(err, context.DeadlineExceeded) {
		code, words = fault.Timeout, "no answer in time; summary.timeoutMs sets the limit"
	} else if failed, ok := errors.AsType[*url.Error](err); ok {
		words = failed.Err.Error() // without the URL, which may hold a login
	}
	if e.APIKey != "" {
		words = strings.ReplaceAll(words, e.APIKey, "***") // servers quote the key that they reject
	}
	return fault.New(code, "%s: %s. %s", address.Redact(e.BaseURL), text.Clip(words, 300), advice)
}

//nolint:staticcheck // MaxTokens is deprecated only at OpenAI
func chatRequest(request *wire.Complete) openai.ChatCompletionRequest {
	return openai.ChatCompletionRequest{
		Model:           request.GetModel(),
		MaxTokens:       int(request.GetMaxTokens()),
		ReasoningEffort: request.GetReasoningEffort(),
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: request.GetSystem()},
			userMessage(request),
		},
	}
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
