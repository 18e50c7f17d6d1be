package fetch

import (
	"cmp"
	"context"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"
	"unicode"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/document/wall"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
)

// MaxFileBytes is the largest download of a URL. In base64 it fits one message from the extension.
const MaxFileBytes = 100 << 20

const maxNameBytes = 200

// Download returns the whole file at an address. An error page, a wall or a part of the file is a failure.
func (c *Client) Download(ctx context.Context, link *url.URL) (*Page, error) {
	wire.Report(ctx, "Downloading from %s", link.Host)
	page, err := c.Get(ctx, Request{URL: link.String(), Header: map[string]string{"Accept": "*/*"}, AsFile: true})
	if err != nil {
		return nil, err
	}
	if err := page.standsInForFile(link); err != nil {
		return nil, err
	}
	whole := fmt.Sprintf("bytes 0-%d/%d", len(page.Body)-1, len(page.Body))
	switch status := page.Status; {
	case status >= http.StatusMultipleChoices || status == http.StatusAccepted || status == http.StatusNoContent || status == http.StatusResetContent:
		return nil, fault.New(fault.HTTPStatus, "%s gave no file, but %s", address.Short(page.URL), strings.TrimSpace(fmt.Sprint("HTTP ", status, " ", http.StatusText(status))))
	case status == http.StatusPartialContent && page.Header.Get("Content-Range") != whole:
		return nil, fault.New(fault.Network, "%s sent only a part of the file (HTTP 206)", address.Short(page.URL))
	case page.Unfinished:
		return nil, fault.New(fault.Network, "the transfer of %s did not come to its end; try again", address.Short(page.URL))
	}
	return page, nil
}

func (p *Page) standsInForFile(asked *url.URL) error {
	final, err := url.Parse(p.URL)
	if err != nil {
		return err
	}
	if !p.IsWebPage() {
		return nil
	}
	const advice = "to let the user %s, `open` a page of that site and then `handover`"
	page := wall.Page{URL: final, Status: p.Status, Header: p.Header, Shape: wall.ShapeOf(p.Body)}
	switch kind := page.Judge(asked); {
	case kind == wall.Challenge || kind == wall.Consent:
		return fault.New(fault.Blocked, "%s sent a challenge or a consent page in place of the file; "+advice, final.Host, "answer it")
	case kind == wall.SignIn || page.IsUnaskedSignInForm(asked):
		return fault.New(fault.LoginRequired, "%s sent a sign-in page in place of the file; "+advice, asked.Host, "sign in")
	default:
		return nil
	}
}

// IsWebPage reports whether a browser would show the answer as a page. Scripts give the type text/html to any text.
func (p *Page) IsWebPage() bool {
	if strings.HasPrefix(strings.ToLower(p.Header.Get("Content-Disposition")), "attachment") {
		return false
	}
	return files.IsMarkedUpPage(cmp.Or(p.MediaType(), p.Sniff().String()), p.Body[:min(len(p.Body), files.StartBytes)])
}

// MayLackEnd goes by the text, because Chrome unpacks a compressed body that lacks its end and reports nothing.
func (p *Page) MayLackEnd() bool {
	if p.Route != Worker || p.Unfinished || p.Header.Get("Content-Encoding") == "" {
		return false
	}
	declared, sniffed := p.MediaType(), p.Sniff()
	isMarkup := declared == "text/html" || declared == "application/xhtml+xml" || declared == "" && sniffed.Is("text/html")
	// One control character makes a page sniff as binary.
	isText := isMarkup && sniffed.Parent() == nil
	for ; sniffed != nil; sniffed = sniffed.Parent() {
		isText = isText || sniffed.Is("text/plain")
	}
	if isText && isMarkup {
		return wall.MarkupStopsShort(p.Body)
	}
	return isText && wall.TextStopsShort(p.Body, declared)
}

// FileName is the name that the server gives the file, or else the end of its address. It names no folder and no dot-file.
func (p *Page) FileName() string {
	_, parameters, _ := mime.ParseMediaType(p.Header.Get("Content-Disposition"))
	name := parameters["filename"]
	if link, err := url.Parse(p.URL); name == "" && err == nil {
		name = link.Path
	}
	name = strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || strings.ContainsRune(`<>:"|?*`, r) {
			return '_'
		}
		return r
	}, path.Base(strings.ReplaceAll(name, `\`, "/")))
	name = strings.ToValidUTF8(name[max(0, len(name)-maxNameBytes):], "")
	if name = strings.Trim(name, "./ "); name == "" {
		return "download" + p.Sniff().Extension()
	}
	return name
}
