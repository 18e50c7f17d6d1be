// Package youtube reads a video's details and captions over plain HTTP, for when there is no browser.
// extractors/sites/youtube.ts does the same in a tab, and both take their rules from bridge/policy/youtube.json.
package youtube

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"tabwire/bridge/policy"
	"tabwire/bridge/wire"
	"tabwire/host/internal/document/wall"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/lazy"
)

const origin = "https://www.youtube.com"

var (
	rules      = policy.YouTube()
	hosts      = lazy.Regexp(rules.Hosts)
	videoPath  = lazy.Regexp(rules.VideoPath)
	videoID    = lazy.Regexp(rules.VideoID)
	playerData = lazy.Regexp(`ytInitialPlayerResponse"?\]?\s*=\s*\{`)
)

// VideoID returns the id of the video that a URL shows, or "" for any other URL.
func VideoID(rawURL string) string {
	address, err := url.Parse(rawURL)
	if err != nil {
		return ""
	}
	var id string
	switch host := strings.ToLower(address.Hostname()); {
	case host == "youtu.be":
		id = strings.Trim(address.Path, "/")
	case !hosts.MatchString(host):
	case strings.TrimSuffix(address.Path, "/") == "/watch":
		id = address.Query().Get("v")
	case videoPath.MatchString(address.Path):
		id = videoPath.FindStringSubmatch(address.Path)[1]
	}
	// An embedded playlist's path has eleven letters too.
	if !videoID.MatchString(id) || id == "videoseries" {
		return ""
	}
	return id
}

// Reader reads videos for one user.
type Reader struct {
	Fetch func(context.Context, fetch.Request) (*fetch.Page, error)
	// Locale is the user's, such as "pt_BR.UTF-8".
	Locale string
}

type player struct {
	PlayabilityStatus struct{ Status, Reason string }
	VideoDetails      struct{ Title, Author, LengthSeconds, ShortDescription string }
	Microformat       struct{ PlayerMicroformatRenderer struct{ PublishDate string } }
	Captions          struct {
		PlayerCaptionsTracklistRenderer struct{ CaptionTracks []track }
	}
}

func (p player) tracks() []track { return p.Captions.PlayerCaptionsTracklistRenderer.CaptionTracks }

// Read returns the watch page with the video's extraction.
func (r Reader) Read(ctx context.Context, id string) (*fetch.Page, error) {
	page, err := r.Fetch(ctx, fetch.Request{URL: origin + "/watch?v=" + id})
	if err != nil {
		return nil, err
	}
	sources := []func() (player, bool){func() (player, bool) { return pagePlayer(page.Body) }}
	for _, client := range rules.AppClients {
		sources = append(sources, func() (player, bool) { return r.appPlayer(ctx, id, client) })
	}
	var players []player
	video := &wire.Transcript{}
	for _, source := range sources {
		if found, ok := source(); ok {
			players = append(players, found)
			if r.download(ctx, found.tracks(), video) {
				break
			}
		}
	}
	page.Extraction = conclude(page, players, video)
	page.Extraction.Site = "YouTube"
	if page.Extraction.GetOutcome() == wire.Outcome_OUTCOME_READY {
		// The apps may answer where the page was a consent wall or a refusal.
		page.URL, page.Status = origin+"/watch?v="+id, http.StatusOK
	}
	return page, ctx.Err()
}

func pagePlayer(html []byte) (found player, ok bool) {
	at := playerData.FindIndex(html)
	ok = at != nil && json.NewDecoder(bytes.NewReader(html[at[1]-1:])).Decode(&found) == nil
	return found, ok
}

func (r Reader) appPlayer(ctx context.Context, id string, client map[string]string) (found player, ok bool) {
	body, _ := json.Marshal(map[string]any{"videoId": id, "context": map[string]any{"client": client}}) // only strings
	reply := r.try(ctx, fetch.Request{
		URL: origin + rules.PlayerPath, Body: body,
		Header: map[string]string{"Content-Type": "application/json"},
	})
	ok = json.Unmarshal(reply, &found) == nil
	return found, ok
}

// download fills in the best captions that YouTube will send, and says whether there were any.
func (r Reader) download(ctx context.Context, tracks []track, video *wire.Transcript) bool {
	for _, track := range ranked(tracks, r.Locale)[:min(len(tracks), rules.Captions.TracksTried)] {
		if cues := parseCues(r.try(ctx, fetch.Request{URL: track.address(), From: origin})); len(cues) > 0 {
			video.Cues, video.Language, video.Automatic = cues, track.LanguageCode, track.automatic()
			return true
		}
	}
	return false
}

// try gives nothing for a request that fails, since each has another way after it.
func (r Reader) try(ctx context.Context, request fetch.Request) []byte {
	page, err := r.Fetch(ctx, request)
	if err != nil || page.Status != http.StatusOK {
		return nil
	}
	return page.Body
}

func conclude(page *fetch.Page, players []player, video *wire.Transcript) *wire.Extraction {
	described := slices.IndexFunc(players, func(p player) bool { return p.VideoDetails.Title != "" })
	if described < 0 {
		return refusal(page, players)
	}
	details := players[described].VideoDetails
	seconds, _ := strconv.ParseUint(details.LengthSeconds, 10, 32) // a live stream has no length
	video.Title, video.Channel, video.Description = details.Title, details.Author, details.ShortDescription
	video.LengthSeconds = uint32(seconds)
	video.Published = players[described].Microformat.PlayerMicroformatRenderer.PublishDate
	extraction := &wire.Extraction{Outcome: wire.Outcome_OUTCOME_READY, Record: &wire.Extraction_Transcript{Transcript: video}}
	if len(video.GetCues()) == 0 {
		extraction.Reason = "there is no transcript: " + whyNoCaptions(players)
	}
	return extraction
}

func whyNoCaptions(players []player) string {
	if slices.ContainsFunc(players, func(p player) bool { return len(p.tracks()) > 0 }) {
		return "YouTube lists captions for this video but did not send them"
	}
	if playability := players[0].PlayabilityStatus; cmp.Or(playability.Status, "OK") != "OK" {
		return fmt.Sprintf("YouTube says %q", cmp.Or(playability.Reason, playability.Status))
	}
	return "this video has no captions"
}

// refusal explains why no source described the video.
func refusal(page *fetch.Page, players []player) *wire.Extraction {
	final, err := url.Parse(page.URL)
	switch {
	case err == nil && wall.IsConsentHost(final.Host):
		return &wire.Extraction{Outcome: wire.Outcome_OUTCOME_CHALLENGE, Reason: "a consent page"}
	case wall.ShapeOf(page.Body).ShowsWidget():
		return &wire.Extraction{Outcome: wire.Outcome_OUTCOME_CHALLENGE, Reason: "a captcha"}
	case len(players) == 0 || players[0].PlayabilityStatus.Status == "":
		return &wire.Extraction{Outcome: wire.Outcome_OUTCOME_CHANGED_LAYOUT}
	case players[0].PlayabilityStatus.Status == "LOGIN_REQUIRED":
		return &wire.Extraction{Outcome: wire.Outcome_OUTCOME_LOGIN, Reason: players[0].PlayabilityStatus.Reason}
	default:
		return &wire.Extraction{Outcome: wire.Outcome_OUTCOME_EMPTY, Reason: players[0].PlayabilityStatus.Reason}
	}
}
