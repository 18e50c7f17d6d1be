package command

import (
	"context"
	"encoding/json"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

var cookieCommands = []*Command{
	{Name: "cookies", Aliases: []string{"cookies get"}, Summary: "print the cookies of the tab's site", Run: listCookies},
	{
		Name: "cookies set", Usage: "NAME VALUE", Summary: "set one", Run: setCookie,
		Flags: []Flag{
			{Name: "url", Value: "URL", Help: "another host of the site; any site while the tab is blank"},
			{Name: "domain", Value: "DOMAIN", Help: "for this domain and those below it"},
			{Name: "path", Value: "PATH", Help: "/ by default"},
			{Name: "http-only", Help: "hidden from the page's scripts"},
			{Name: "secure", Help: "over https only"},
			{Name: "same-site", Value: "MODE", Help: "Strict, Lax or None"},
			{Name: "expires", Value: "SECONDS", Help: "since 1970; by default it ends with the browser"},
		},
	},
	{Name: "cookies clear", Summary: "remove them, which signs the user out of the site", Run: clearCookies},
}

var storageCommands = append(storageArea("local"), storageArea("session")...)

func (c *Call) cookies(ctx context.Context, step *wire.CookiesStep) (*wire.Acted, error) {
	return c.Act(ctx, &wire.Act{Quiet: true, Step: &wire.Act_Cookies{Cookies: step}})
}

func listCookies(ctx context.Context, c *Call) (*Output, error) {
	acted, err := c.cookies(ctx, &wire.CookiesStep{Action: "get"})
	if err != nil {
		return nil, err
	}
	var shown []string
	cookies := []object{}
	for _, k := range acted.GetCookies() {
		shown = append(shown, k.GetName()+"="+k.GetValue())
		cookies = append(cookies, object{
			"name": k.GetName(), "value": k.GetValue(), "domain": k.GetDomain(), "path": k.GetPath(), "expires": k.GetExpires(),
			"session": k.GetExpires() == 0, "httpOnly": k.GetHttpOnly(), "secure": k.GetSecure(), "sameSite": k.GetSameSite(),
		})
	}
	return c.listing(shown, "No cookies for "+acted.GetSubject()+".", "", object{"cookies": cookies}), nil
}

func setCookie(ctx context.Context, c *Call) (_ *Output, err error) {
	cookie := &wire.SiteCookie{
		Name: c.Arg(0), Value: c.Arg(1), Domain: strings.ToLower(c.Flag("domain")), Path: c.Flag("path"),
		HttpOnly: c.On("http-only"), Secure: c.On("secure"),
	}
	if c.Has("same-site") {
		mode := strings.ToLower(c.Flag("same-site"))
		if err := oneOf("--same-site", mode, "strict", "lax", "none"); err != nil {
			return nil, err
		}
		cookie.SameSite = strings.ToUpper(mode[:1]) + mode[1:]
	}
	if c.Has("expires") {
		if cookie.Expires, err = decimal("--expires, in seconds since 1970,", c.Flag("expires"), 1, 1e11); err != nil {
			return nil, err
		}
	}
	step := &wire.CookiesStep{Action: "set", Cookie: cookie}
	if step.Url, err = pageAddress(c.Flag("url")); err != nil {
		return nil, err
	}
	acted, err := c.cookies(ctx, step)
	if err != nil {
		return nil, err
	}
	note := ""
	if len(acted.GetCookies()) == 0 {
		note = "It has expired already, so it is gone."
	}
	return done("Set the cookie "+cookie.GetName()+" for "+acted.GetSubject(), note, object{"set": true}), nil
}

func clearCookies(ctx context.Context, c *Call) (*Output, error) {
	acted, err := c.cookies(ctx, &wire.CookiesStep{Action: "clear"})
	if err != nil {
		return nil, err
	}
	return done("Removed "+plural(len(acted.GetCookies()), "cookie")+" of "+acted.GetSubject(), "", object{"cleared": true}), nil
}

func storageArea(area string) []*Command {
	name := "storage " + area
	change := func(action, did, key string) func(context.Context, *Call) (*Output, error) {
		return func(ctx context.Context, c *Call) (*Output, error) {
			return c.Perform(ctx, c.storageAct(area, action), did+" the "+area+" storage of", object{key: true})
		}
	}
	return []*Command{
		{Name: name, Aliases: []string{name + " get"}, Usage: "[KEY]", Summary: "print the page's " + area + "Storage, or one value", Run: readStorage(area)},
		{Name: name + " set", Usage: "KEY VALUE", Summary: "set one", Run: change("set", "Set it in", "set")},
		{Name: name + " clear", Summary: "empty it", Run: change("clear", "Emptied", "cleared")},
	}
}

func (c *Call) storageAct(area, action string) *wire.Act {
	step := &wire.StorageStep{Area: area, Action: action, Value: c.Arg(1)}
	if len(c.Args) > 0 {
		step.Key = &c.Args[0]
	}
	return &wire.Act{Quiet: true, Step: &wire.Act_Storage{Storage: step}}
}

func readStorage(area string) func(context.Context, *Call) (*Output, error) {
	return func(ctx context.Context, c *Call) (*Output, error) {
		acted, err := c.Act(ctx, c.storageAct(area, "get"))
		if err != nil {
			return nil, err
		}
		var entries map[string]string
		if err := json.Unmarshal([]byte(acted.GetJson()), &entries); err != nil {
			return nil, err
		}
		if len(c.Args) > 0 {
			value, found := entries[c.Arg(0)]
			if !found {
				return nil, fault.New(fault.NotFound, "The %s storage of %s has no key %.80q. `storage %[1]s` lists them.", area, acted.GetSubject(), c.Arg(0))
			}
			return &Output{Page: value, Data: object{"key": c.Arg(0), "value": value}}, nil
		}
		var shown []string
		for _, entry := range sortedPairs(entries) {
			shown = append(shown, entry.Name+": "+entry.Value)
		}
		return c.listing(shown, "The "+area+" storage of "+acted.GetSubject()+" is empty.", "", object{"data": entries}), nil
	}
}
