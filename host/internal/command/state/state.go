// Package state reads and writes the file of cookies and web storage that agent-browser and Playwright share.
package state

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	"tabwire/host/internal/fault"
)

// MaxBytes is the size of the largest file that is loaded.
const MaxBytes = 32 << 20

// State is the file. The format is not ours, so it has no number.
type State struct {
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
}

// Cookie is as Chrome's debugger gives it.
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in seconds since 1970, and not above 0 for a cookie that ends with the browser.
	Expires  float64 `json:"expires"`
	Size     int     `json:"size"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	Session  bool    `json:"session"`
	SameSite string  `json:"sameSite,omitempty"`
	// PartitionKey is Chrome's object, or Playwright's address of the top-level site.
	PartitionKey any `json:"partitionKey,omitempty"`
}

// Origin is the web storage of one origin.
type Origin struct {
	Origin         string `json:"origin"`
	LocalStorage   []Item `json:"localStorage"`
	SessionStorage []Item `json:"sessionStorage"`
}

// Item is one stored value.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Answer is what the extension says of a save or a load.
type Answer struct {
	State
	// Missed are the sites that were left out of a save, or the cookies that Chrome refused.
	Missed []string `json:"missed"`
}

// Parse checks a whole file before any of it is used. Its errors never quote the file, which holds secrets.
func Parse(content string) (State, error) {
	var s State
	if err := json.Unmarshal([]byte(content), &s); err != nil || s.Cookies == nil && s.Origins == nil {
		return s, fault.New(fault.BadInput, `This is not a state file: JSON with "cookies" and "origins". One that agent-browser encrypted cannot be read.`)
	}
	for i, cookie := range s.Cookies {
		if cookie.Domain == "" {
			return s, fault.New(fault.BadInput, "Cookie %d has no domain.", i+1)
		}
	}
	for i, each := range s.Origins {
		parsed, err := url.Parse(each.Origin)
		if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" {
			return s, fault.New(fault.BadInput, "Origin %d is not an http or https address.", i+1)
		}
		s.Origins[i] = Origin{parsed.Scheme + "://" + parsed.Host, append([]Item{}, each.LocalStorage...), append([]Item{}, each.SessionStorage...)}
	}
	s.Origins = append([]Origin{}, s.Origins...)
	return s, nil
}

// DropExpired returns how many cookies it took out. Setting such a one would delete a newer of its name.
func (s *State) DropExpired(now time.Time) int {
	before := len(s.Cookies)
	s.Cookies = slices.DeleteFunc(s.Cookies, func(c Cookie) bool { return c.Expires > 0 && c.Expires < float64(now.Unix()) })
	return before - len(s.Cookies)
}

// AddSessionStorage takes in what one tab holds.
func (s *State) AddSessionStorage(tab State) {
	for _, each := range tab.Origins {
		if at := slices.IndexFunc(s.Origins, func(o Origin) bool { return o.Origin == each.Origin }); at >= 0 {
			s.Origins[at].SessionStorage = each.SessionStorage
		} else {
			s.Origins = append(s.Origins, each)
		}
	}
}

// Encode gives the file's content.
func (s State) Encode() []byte {
	content, _ := json.MarshalIndent(s, "", "  ") // it was all decoded from JSON
	return append(content, '\n')
}

// ForChrome gives the state with its cookies as the debugger takes them.
func (s State) ForChrome() []byte {
	cookies := []map[string]any{}
	for _, c := range s.Cookies {
		cookie := map[string]any{"name": c.Name, "value": c.Value, "domain": c.Domain, "path": cmp.Or(c.Path, "/"), "httpOnly": c.HTTPOnly, "secure": c.Secure}
		if c.Expires > 0 {
			cookie["expires"] = c.Expires
		}
		if mode := slices.IndexFunc(sameSites, func(mode string) bool { return strings.EqualFold(mode, c.SameSite) }); mode >= 0 {
			cookie["sameSite"] = sameSites[mode]
		}
		if site, isAddress := c.PartitionKey.(string); isAddress {
			cookie["partitionKey"] = map[string]any{"topLevelSite": site, "hasCrossSiteAncestor": true}
		} else if c.PartitionKey != nil {
			cookie["partitionKey"] = c.PartitionKey
		}
		cookies = append(cookies, cookie)
	}
	content, _ := json.Marshal(map[string]any{"cookies": cookies, "origins": s.Origins}) // it was all decoded from JSON
	return content
}

var sameSites = []string{"Strict", "Lax", "None"}
