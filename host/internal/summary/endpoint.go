package summary

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"strings"

	"github.com/sashabaranov/go-openai"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

// Endpoint is a model behind an OpenAI-compatible chat completions API.
type Endpoint struct {
	BaseURL, APIKey string
	// ContextWindow is in tokens. The API has no way to ask for it.
	ContextWindow int
}

// Complete implements Model.
func (e Endpoint) Complete(ctx context.Context, request *wire.Complete) (*wire.Completion, error) {
	completion := &wire.Completion{Model: request.GetModel(), ContextWindow: uint32(e.ContextWindow)}
	if request.GetDescribe() {
		return completion, nil
	}

	settings := openai.DefaultConfig(e.APIKey)
	settings.BaseURL = strings.TrimSuffix(strings.TrimRight(e.BaseURL, "/"), "/chat/completions")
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
	const format = "%s: %.300s. Check the summary settings."
	if refusal, ok := errors.AsType[*openai.APIError](err); ok {
		return fault.New(fault.HTTPStatus, format, e.BaseURL, refusal.HTTPStatus+": "+refusal.Message)
	}
	if refusal, ok := errors.AsType[*openai.RequestError](err); ok {
		return fault.New(fault.HTTPStatus, format, e.BaseURL, refusal.HTTPStatus)
	}
	return fault.New(fault.Network, format, e.BaseURL, err.Error())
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
		url := "data:" + image.GetMediaType() + ";base64," + base64.StdEncoding.EncodeToString(image.GetData())
		parts = append(parts, openai.ChatMessagePart{
			Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: url},
		})
	}
	return openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, MultiContent: parts}
}
