package summary

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"google.golang.org/protobuf/proto"

	"tabwire/bridge/wire"
	"tabwire/host/internal/lazy"
)

const (
	// usualSmallWindow is what local servers give a model unless they are told otherwise.
	usualSmallWindow = 4096
	// A cut prompt comes to a window or half of one, give or take a few tokens, and windows are multiples of 1,024.
	windowStep, windowSlack = 512, 8
	paddingWords            = 32
	// probeTokens is the shortest answer that every provider allows.
	probeTokens = 16
)

var overflowWords = lazy.Regexp(`(?i)context[ _-](length|size|window)|prompt is too long`)

// cutPrompt says that a server dropped part of a prompt, and answered as if it had read all of it.
type cutPrompt struct{ tokensRead int }

func (c cutPrompt) Error() string {
	return fmt.Sprintf("the model read only %d tokens of what it was sent; give it a larger context window on its server", c.tokensRead)
}

// smallerWindow returns the window to try after a failure, or 0 if the window was not the cause.
func smallerWindow(window int, err error) int {
	if cut, ok := errors.AsType[cutPrompt](err); ok {
		return min(window/2, max(cut.tokensRead, usualSmallWindow))
	}
	if err != nil && overflowWords.MatchString(err.Error()) {
		return window / 2
	}
	return 0
}

// wasCut finds out what Ollama does not say. Where the count of tokens read looks wrong, it sends a longer prompt:
// only a server that cuts will count no more.
func (s Summarizer) wasCut(ctx context.Context, request *wire.Complete, tokensRead int) bool {
	if tokensRead < windowStep-windowSlack {
		return false // no window is that small, so the server does not count
	}
	tooFew := tokensRead < fewestTokens(request.GetSystem()+request.GetPrompt())
	if !tooFew && (tokensRead+windowSlack)%windowStep > 2*windowSlack {
		return false
	}
	longer := proto.CloneOf(request)
	// The padding goes first, since some servers do not count a start that they have cached.
	longer.System, longer.MaxTokens = strings.Repeat("pad ", paddingWords)+request.GetSystem(), probeTokens
	answer, err := s.Model.Complete(ctx, longer)
	if err != nil || answer.GetPromptTokens() == 0 {
		return tooFew
	}
	return int(answer.GetPromptTokens()) < tokensRead+paddingWords/2
}

// fewestTokens errs low: a token for each word or number, and one for three characters of a script without spaces.
func fewestTokens(text string) (tokens int) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }) {
		unspaced := 0
		for _, r := range word {
			if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
				unspaced++
			}
		}
		tokens += max(1, unspaced/3)
	}
	return tokens
}
