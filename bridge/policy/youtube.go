package policy

import _ "embed" // for the rules

//go:embed youtube.json
var youTube []byte

// YouTubeRules say how to get a video's captions. extractors/sites/youtube.ts follows them in a tab, and the host's
// visit/youtube when there is no browser.
type YouTubeRules struct {
	// Hosts, VideoPath and VideoID are patterns that Go and JavaScript read alike.
	Hosts, VideoPath, VideoID string
	// PlayerPath is asked in the name of each of the AppClients. The web client's caption URLs need a proof-of-origin
	// token, and those given to the apps do not.
	PlayerPath string
	AppClients []map[string]string
	Captions   struct {
		Format string
		// Languages rank the tracks, best first: "user", "spoken" or a code. Kinds rank the tracks of one language.
		Languages, Kinds []string
		// TracksTried is how many of the best tracks are requested from each client.
		TracksTried int
	}
}

// YouTube returns the rules in youtube.json.
func YouTube() YouTubeRules { return decode[YouTubeRules](youTube) }
