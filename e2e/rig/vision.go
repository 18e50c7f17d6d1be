package rig

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	_ "image/jpeg" // the two formats of a screenshot
	_ "image/png"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

var inlineImage = regexp.MustCompile(`data:image/\w+;base64,([^"]+)`)

// Picture decodes a screenshot.
func Picture(t testing.TB, data []byte) image.Image {
	t.Helper()
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// Colour names a pixel as CSS's three-digit form does, to the nearest of 0, 8 and f, which survives JPEG.
func Colour(picture image.Image, x, y int) string {
	r, g, b, _ := picture.At(x, y).RGBA()
	digit := func(value uint32) byte { return "08f"[(value+0x4000)/0x8000] }
	return string([]byte{'#', digit(r), digit(g), digit(b)})
}

// VisionModel serves an OpenAI-compatible endpoint, and returns the variables that choose it.
// It answers as in `eyes sees 800x600 of #00f. Asked: …`, with the colour at the picture's centre.
func VisionModel(t testing.TB) []string {
	origin := Loopback(t, Paths{"/v1/chat/completions": func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a cut body fails to decode
		var chat struct {
			Model    string
			Messages []struct{ Content json.RawMessage }
		}
		var parts []struct{ Text string }
		inline := inlineImage.FindSubmatch(body)
		if inline == nil || json.Unmarshal(body, &chat) != nil || json.Unmarshal(chat.Messages[1].Content, &parts) != nil {
			http.Error(w, "no picture", http.StatusBadRequest)
			return
		}
		picture, _, err := image.Decode(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(inline[1])))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		size := picture.Bounds().Size()
		answer := fmt.Sprintf("%s sees %dx%d of %s. Asked: %s", chat.Model, size.X, size.Y, Colour(picture, size.X/2, size.Y/2), strings.TrimSpace(parts[0].Text))
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]any{"content": answer}}}})
	}})
	return []string{"TABWIRE_SUMMARY_BASE_URL=" + origin + "/v1", "TABWIRE_SUMMARY_MODEL=eyes"}
}
