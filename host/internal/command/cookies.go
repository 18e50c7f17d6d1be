package command

import (
	"context"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/text"
)

var cookieCommands = []*Entry{
	{Name: "cookies", Aliases: []string{"cookies get"}, Summary: "print the cookies of the tab's site", Parse: always(listCookies{})},
	{
		Name: "cookies set", Usage: "NAME VALUE", Summary: "set one", Parse: parseSetCookie, SecretFrom: fromArgument(1),
		Flags: []argv.Flag{
			{Name: "url", Value: "URL", Help: "another host of the site; any site while the tab is blank"},
			{Name: "domain", Value: "DOMAIN", Help: "for this domain and those below it"},
			{Name: "path", Value: "PATH", Help: "/ by default"},
			{Name: "http-only", Help: "hidden from the page's scripts"},
			{Name: "secure", Help: "over https only"},
			{Name: "same-site", Value: "MODE", Help: "Strict, Lax or None"},
			{Name: "expires", Value: "SECONDS", Help: "since 1970; by default it ends with the browser"},
		},
	},
	{Name: "cookies clear", Summary: "remove them, which signs the user out of the site", Parse: always(clearCookies{})},
}

func (c *Call) cookies(ctx context.Context, step *wire.CookiesStep) (*wire.Acted, error) {
	return c.Act(ctx, &wire.Act{Quiet: true, Step: &wire.Act_Cookies{Cookies: step}})
}

type listCookies struct{}

func (listCookies) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.cookies(ctx, &wire.CookiesStep{Action: "get"})
	return cookieList{acted.GetSubject(), acted.GetCookies()}, err
}

type cookieList struct {
	site    string
	cookies []*wire.SiteCookie
}

func (l cookieList) Output() *Output {
	var shown []string
	cookies := []object{}
	for _, k := range l.cookies {
		shown = append(shown, k.GetName()+"="+k.GetValue())
		cookies = append(cookies, object{
			"name": k.GetName(), "value": k.GetValue(), "domain": k.GetDomain(), "path": k.GetPath(), "expires": k.GetExpires(),
			"session": k.GetExpires() == 0, "httpOnly": k.GetHttpOnly(), "secure": k.GetSecure(), "sameSite": k.GetSameSite(),
		})
	}
	return listing(shown, "No cookies for "+l.site+".", "", false, object{"cookies": cookies})
}

type setCookie struct{ step *wire.CookiesStep }

func parseSetCookie(in *argv.Line) (_ Command, err error) {
	cookie := &wire.SiteCookie{
		Name: in.Arg(0), Value: in.Arg(1), Domain: strings.ToLower(in.Flag("domain")), Path: in.Flag("path"),
		HttpOnly: in.On("http-only"), Secure: in.On("secure"),
	}
	if in.Has("same-site") {
		mode := strings.ToLower(in.Flag("same-site"))
		if err := argv.OneOf("--same-site", mode, "strict", "lax", "none"); err != nil {
			return nil, err
		}
		cookie.SameSite = strings.ToUpper(mode[:1]) + mode[1:]
	}
	if in.Has("expires") {
		if cookie.Expires, err = argv.Decimal("--expires, in seconds since 1970,", in.Flag("expires"), 1, 1e11); err != nil {
			return nil, err
		}
	}
	step := &wire.CookiesStep{Action: "set", Cookie: cookie}
	if step.Url, err = pageAddress(in.Flag("url")); err != nil {
		return nil, err
	}
	return setCookie{step}, nil
}

func (s setCookie) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.cookies(ctx, s.step)
	if err != nil {
		return nil, err
	}
	result := &performed{did: "Set the cookie " + s.step.GetCookie().GetName() + " for " + acted.GetSubject(), data: object{"set": true}}
	if len(acted.GetCookies()) == 0 {
		result.remark = "It has expired already, so it is gone."
	}
	return result, nil
}

type clearCookies struct{}

func (clearCookies) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.cookies(ctx, &wire.CookiesStep{Action: "clear"})
	if err != nil {
		return nil, err
	}
	return &performed{did: "Removed " + text.Plural(len(acted.GetCookies()), "cookie") + " of " + acted.GetSubject(), data: object{"cleared": true}}, nil
}
