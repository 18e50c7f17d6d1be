package mcp

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/bridge/wire"
)

func TestAnImageIsFittedToWhatClientsTake(t *testing.T) {
	contentOf := func(width, height, drop int) ([]sdk.Content, []byte) {
		var file bytes.Buffer
		if err := png.Encode(&file, image.NewNRGBA(image.Rect(0, 0, width, height))); err != nil {
			t.Fatal(err)
		}
		file.Truncate(file.Len() - drop)
		return outcome(&job{result: &wire.ToolResult{Images: []*wire.Image{{MediaType: "image/png", Data: file.Bytes()}}}}).Content, file.Bytes()
	}
	if content, sent := contentOf(2000, 10, 0); len(content) != 2 || !bytes.Equal(content[1].(*sdk.ImageContent).Data, sent) {
		t.Errorf("a small image became %v", content)
	}
	if content, _ := contentOf(4000, 100, 100); len(content) != 2 || !strings.Contains(content[1].(*sdk.TextContent).Text, "left out") {
		t.Errorf("a broken image became %v", content)
	}
	content, _ := contentOf(4000, 100, 0)
	fitted := content[2].(*sdk.ImageContent)
	pixels, format, err := image.Decode(bytes.NewReader(fitted.Data))
	if err != nil {
		t.Fatal(err)
	}
	if red, _, _, _ := pixels.At(0, 0).RGBA(); pixels.Bounds().Dx() != 2000 || fitted.MIMEType != "image/"+format || red < 0xf000 {
		t.Errorf("got a %s of %v, whose background is %v", fitted.MIMEType, pixels.Bounds(), pixels.At(0, 0))
	}
}

func TestAReadThatAClientMayCutSaysWhatFits(t *testing.T) {
	for page, want := range map[string]bool{strings.Repeat("a", 20_000): false, strings.Repeat("潮", 20_000): true} {
		words := wordsOf(outcome(&job{call: call{readOnly: true}, result: &wire.ToolResult{Text: page}}))
		if strings.Contains(words, "at most 12000 characters") != want || !strings.HasPrefix(words, page) {
			t.Errorf("a page of %d bytes ends in %q", len(page), words[len(words)-150:])
		}
	}
}
