package youtube

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"html"
	"math"
	"net/url"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/lazy"
	"tabwire/host/internal/text"
)

type track struct{ BaseURL, LanguageCode, Kind string }

func (t track) automatic() bool { return t.Kind == "asr" }

func (t track) address() string {
	base, _ := url.Parse(origin) // a constant
	address, err := base.Parse(t.BaseURL)
	if err != nil {
		return ""
	}
	query := address.Query()
	query.Set("fmt", rules.Captions.Format)
	address.RawQuery = query.Encode()
	return address.String()
}

var languagePart = lazy.Regexp(`^[A-Za-z]*`)

func language(code string) string { return strings.ToLower(languagePart.FindString(code)) }

// ranked orders tracks as the rules say, best first.
func ranked(tracks []track, locale string) []track {
	var languages []string
	for _, wanted := range rules.Captions.Languages {
		switch wanted {
		case "user":
			languages = append(languages, language(locale))
		case "spoken":
			if spoken := slices.IndexFunc(tracks, track.automatic); spoken >= 0 {
				languages = append(languages, language(tracks[spoken].LanguageCode))
			}
		default:
			languages = append(languages, wanted)
		}
	}
	rank := func(t track) int {
		place := slices.Index(languages, language(t.LanguageCode))
		if place < 0 {
			place = len(languages)
		}
		kind := "manual"
		if t.automatic() {
			kind = "automatic"
		}
		return place*len(rules.Captions.Kinds) + slices.Index(rules.Captions.Kinds, kind)
	}
	return slices.SortedStableFunc(slices.Values(tracks), func(a, b track) int { return cmp.Compare(rank(a), rank(b)) })
}

var tags = lazy.Regexp(`</?[a-zA-Z][^<>]*>`)

// parseCues reads json3, or either XML format: <text start="seconds"> or <p t="milliseconds">.
func parseCues(body []byte) []*wire.Cue {
	var captions struct {
		Events []struct {
			TStartMs float64
			Segs     []struct{ UTF8 string }
		} `xml:"-"`
		Texts []struct {
			Seconds float64 `xml:"start,attr"`
			HTML    string  `xml:",chardata"`
		} `xml:"text"`
		Paragraphs []struct {
			Ms  float64 `xml:"t,attr"`
			XML string  `xml:",innerxml"`
		} `xml:"body>p"`
	}
	if json.Unmarshal(body, &captions) != nil && xml.Unmarshal(body, &captions) != nil {
		return nil
	}
	var cues []*wire.Cue
	add := func(ms float64, words string) {
		if words = text.OneLine(words); words != "" {
			cues = append(cues, &wire.Cue{StartMs: uint32(math.Round(max(ms, 0))), Text: words})
		}
	}
	for _, event := range captions.Events {
		var words strings.Builder
		for _, segment := range event.Segs {
			words.WriteString(segment.UTF8)
		}
		add(event.TStartMs, words.String())
	}
	for _, cue := range captions.Texts {
		add(cue.Seconds*1000, plain(cue.HTML))
	}
	for _, cue := range captions.Paragraphs {
		add(cue.Ms, plain(cue.XML))
	}
	return cues
}

func plain(markup string) string {
	return html.UnescapeString(tags.ReplaceAllString(markup, ""))
}
