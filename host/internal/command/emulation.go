package command

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
)

const maxViewportSide = 8192

var originFlag = argv.Flag{Name: "url", Value: "URL", Help: "the origin that gets them, if not the page's"}

var emulationCommands = []*Entry{
	{
		Name: "set viewport", Usage: "WIDTH HEIGHT [SCALE]", Summary: "size the page; the user's window stays as it is", Parse: setViewport,
		Flags: []argv.Flag{{Name: "mobile", Help: "with touch, and the page's own viewport tag"}},
	},
	{Name: "set device", Usage: "NAME...", Summary: "pose as a phone or a tablet; `none` ends this and `set viewport`", Parse: setDevice},
	{Name: "set media", Usage: "[dark|light] [reduced-motion]", Summary: "set the page's preferences; with none, the user's", Parse: setMedia},
	{Name: "set offline", Usage: "[on|off]", Summary: "cut the tab off from the network", Parse: setOffline},
	{Name: "set geo", Aliases: []string{"set geolocation"}, Usage: "LATITUDE LONGITUDE", Summary: "give the page this position", Parse: setGeo},
	{Name: "set headers", Usage: "JSON", Summary: "add headers to requests to the page's origin; {} ends it", Parse: setHeaders, SecretFrom: fromArgument(0), Flags: []argv.Flag{originFlag}},
	{
		Name: "set credentials", Aliases: []string{"set auth"}, Usage: "USER PASSWORD", Summary: "use HTTP Basic authentication there",
		Parse: setCredentials, SecretFrom: fromArgument(0), Flags: []argv.Flag{originFlag},
	},
}

// In an Android user agent, the extension fills in Chrome's version.
const (
	iPhone  = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1"
	iPad    = "Mozilla/5.0 (iPad; CPU OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1"
	android = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%s.0.0.0 Mobile Safari/537.36"
)

type device struct {
	names         string
	width, height uint32
	scale         float64
	userAgent     string
}

var devices = []device{
	{"iPhone SE", 375, 667, 2, iPhone},
	{"iPhone 12, iPhone 13, iPhone 14", 390, 844, 3, iPhone},
	{"iPhone 14 Pro, iPhone 15, iPhone 15 Pro, iPhone 16", 393, 852, 3, iPhone},
	{"iPhone 16 Pro, iPhone 17", 402, 874, 3, iPhone},
	{"iPhone 14 Pro Max, iPhone 15 Pro Max", 430, 932, 3, iPhone},
	{"iPad, iPad Air", 820, 1180, 2, iPad},
	{"iPad Mini", 768, 1024, 2, iPad},
	{"iPad Pro", 1024, 1366, 2, iPad},
	{"Pixel 5", 393, 851, 2.75, android},
	{"Pixel 7, Pixel 8", 412, 915, 2.625, android},
	{"Pixel 9", 412, 923, 2.625, android},
	{"Galaxy S21", 360, 800, 3, android},
	{"Galaxy S24, Galaxy S25", 360, 780, 3, android},
	{names: "none"},
}

func setViewport(in *argv.Line) (Command, error) {
	width, badWidth := argv.WholeNumber("The width", in.Arg(0), 1, maxViewportSide)
	height, badHeight := argv.WholeNumber("The height", in.Arg(1), 1, maxViewportSide)
	scale, badScale := argv.Decimal("The scale", cmp.Or(in.Arg(2), "1"), 0.25, 4)
	if err := cmp.Or(badWidth, badHeight, badScale); err != nil {
		return nil, err
	}
	return Viewport(uint32(width), uint32(height), scale, in.On("mobile")), nil
}

// Viewport sizes the page.
func Viewport(width, height uint32, scale float64, mobile bool) Command {
	step := &wire.ScreenStep{Width: width, Height: height, Scale: scale, Mobile: mobile}
	return setScreen(step, fmt.Sprintf("The viewport is %dx%d", width, height))
}

func setDevice(in *argv.Line) (Command, error) {
	squash := strings.NewReplacer(" ", "", "-", "", "_", "")
	var all []string
	for _, d := range devices {
		for name := range strings.SplitSeq(d.names, ", ") {
			if all = append(all, name); !strings.EqualFold(squash.Replace(name), squash.Replace(in.Rest(0))) {
				continue
			}
			if d.width == 0 {
				return setScreen(&wire.ScreenStep{}, "The page has its window's size again"), nil
			}
			step := &wire.ScreenStep{Width: d.width, Height: d.height, Scale: d.scale, Mobile: true, UserAgent: d.userAgent}
			return setScreen(step, fmt.Sprintf("Posing as %s, %dx%d. The site's server learns of it at the next load", name, d.width, d.height)), nil
		}
	}
	return nil, fault.New(fault.BadInput, "%.40q is not a known device. Use `set viewport W H --mobile`, or one of: %s.", in.Rest(0), strings.Join(all, ", "))
}

func setScreen(step *wire.ScreenStep, did string) Command {
	data := object{"width": step.GetWidth(), "height": step.GetHeight(), "deviceScaleFactor": step.GetScale(), "mobile": step.GetMobile()}
	return perform(&wire.Act{Step: &wire.Act_Screen{Screen: step}}, did, data)
}

func setMedia(in *argv.Line) (Command, error) {
	features := map[string]string{}
	for _, word := range in.Args {
		if err := argv.OneOf("A preference", word, "dark", "light", "reduced-motion"); err != nil {
			return nil, err
		}
		if word == "reduced-motion" {
			features["prefers-reduced-motion"] = "reduce"
		} else {
			features["prefers-color-scheme"] = word
		}
	}
	if len(features) < len(in.Args) {
		return nil, in.UsageError("takes each preference once")
	}
	act := &wire.Act{Step: &wire.Act_Media{Media: &wire.MediaStep{Features: features}}}
	return perform(act, "The page's preferences are "+cmp.Or(in.Rest(0), "the user's own"), object{"set": true}), nil
}

func setOffline(in *argv.Line) (Command, error) {
	state := cmp.Or(in.Arg(0), "on")
	if err := argv.OneOf("The state", state, "on", "off", "true", "false"); err != nil {
		return nil, err
	}
	offline, did := state == "on" || state == "true", "The tab is online"
	if offline {
		did = "The tab is offline"
	}
	return perform(&wire.Act{Step: &wire.Act_Offline{Offline: &wire.OfflineStep{Offline: offline}}}, did, object{"offline": offline}), nil
}

func setGeo(in *argv.Line) (Command, error) {
	latitude, badLatitude := argv.Decimal("The latitude", in.Arg(0), -90, 90)
	longitude, badLongitude := argv.Decimal("The longitude", in.Arg(1), -180, 180)
	if err := cmp.Or(badLatitude, badLongitude); err != nil {
		return nil, err
	}
	act := &wire.Act{Step: &wire.Act_Geo{Geo: &wire.GeoStep{Latitude: latitude, Longitude: longitude}}}
	return perform(act, fmt.Sprintf("The position is %g, %g", latitude, longitude), object{"latitude": latitude, "longitude": longitude}), nil
}

// reservedHeaders are the headers that Chrome would refuse or overwrite.
var reservedHeaders = lazy.Regexp(`^(host|cookie2?|set-cookie|content-length|connection|keep-alive|te|trailer|transfer-encoding|upgrade|referer|proxy-.*|sec-.*)$`)

func setHeaders(in *argv.Line) (Command, error) {
	var typed map[string]string
	if json.Unmarshal([]byte(in.Arg(0)), &typed) != nil {
		return nil, fault.New(fault.BadInput, `The headers must be one JSON object of strings, such as {"X-Team":"blue"}.`)
	}
	headers := map[string]string{}
	for name, value := range typed {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fault.New(fault.BadInput, "The header %.40q has a character that HTTP does not allow, such as a line break.", name)
		}
		if reservedHeaders.MatchString(strings.ToLower(name)) {
			return nil, fault.New(fault.Unsupported, "Chrome sets the header %s itself. Leave it out; for a cookie, use `cookies set`.", name)
		}
		headers[strings.ToLower(name)] = value
	}
	return sendHeaders(in, &wire.HeadersStep{Headers: headers})
}

func setCredentials(in *argv.Line) (Command, error) {
	if strings.Contains(in.Arg(0), ":") {
		return nil, fault.New(fault.BadInput, "In Basic authentication a user's name cannot hold a colon.")
	}
	basic := "Basic " + base64.StdEncoding.EncodeToString([]byte(in.Arg(0)+":"+in.Arg(1)))
	return sendHeaders(in, &wire.HeadersStep{Headers: map[string]string{"authorization": basic}, Merge: true})
}

func sendHeaders(in *argv.Line, step *wire.HeadersStep) (_ Command, err error) {
	if step.Url, err = pageAddress(in.Flag("url")); err != nil {
		return nil, err
	}
	names := cmp.Or(strings.Join(slices.Sorted(maps.Keys(step.GetHeaders())), ", "), "no headers")
	return perform(&wire.Act{Step: &wire.Act_Headers{Headers: step}}, "Adding "+names+" to this tab's requests to", object{"set": true}), nil
}
