package visit

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/document/record"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/text"
	"tabwire/host/internal/visit/youtube"
)

const wholePageAdvice = "`full` (`--full`) gives the whole page"

// extracted returns the document or the failure that a site extractor found, and neither when the reader should take the page.
func (l *load) extracted(page *fetch.Page) (*Document, error) {
	found := page.Extraction
	switch outcome := found.GetOutcome(); {
	case found.GetRecord() != nil:
		return fromRecord(page, l.address.Fragment)
	case outcome == wire.Outcome_OUTCOME_CHALLENGE:
		return nil, fault.New(fault.Blocked, "%s answered %s with %s; try again later or, %s",
			found.GetSite(), l.address, text.UntrustedInline(found.GetSite(), found.GetReason()), handoverAdvice(l.address, "deal with it"))
	case outcome == wire.Outcome_OUTCOME_LOGIN:
		return nil, fault.New(fault.LoginRequired, "%s shows %s only after signing in%s; %s",
			found.GetSite(), l.address, siteSays(found), handoverAdvice(l.address, "sign in"))
	case outcome == wire.Outcome_OUTCOME_EMPTY:
		return nil, fault.New(fault.NotFound, "%s has nothing at %s%s; check the address", found.GetSite(), l.address, siteSays(found))
	case outcome == wire.Outcome_OUTCOME_CHANGED_LAYOUT && found.GetReason() != "":
		return nil, fault.New(fault.ChangedLayout, "the extractor for %s could not find %s among the others at %s; %s",
			found.GetSite(), found.GetReason(), l.address, wholePageAdvice)
	default:
		return nil, nil
	}
}

func siteSays(found *wire.Extraction) string {
	if found.GetReason() == "" {
		return ""
	}
	return " (it says " + quotedReason(found) + ")"
}

func quotedReason(found *wire.Extraction) string {
	return text.UntrustedInline(found.GetSite(), fmt.Sprintf("%.200q", found.GetReason()))
}

func fromRecord(page *fetch.Page, fragment string) (*Document, error) {
	base, _ := url.Parse(page.URL) // without one, links stay as they are
	rendered, err := record.Render(page.Extraction, base)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", address.Short(page.URL), err)
	}
	document := &Document{
		URL: page.URL, Route: page.Route, Status: page.Status,
		Title: rendered.Title, Site: page.Extraction.GetSite(), Markdown: rendered.Markdown, Extracted: true,
	}
	if missing := page.Extraction.GetMissing(); len(missing) > 0 {
		document.noteGap(fmt.Sprintf("Missing from this result: %s. %s may have changed its layout; %s.",
			strings.Join(missing, "; "), document.Site, wholePageAdvice))
	}
	if page.Extraction.GetArticle().GetBodyHtml() != "" {
		document.startAtHeading(fragment)
	}
	return document, nil
}

// noteChangedLayout tells the caller when an extractor claimed a page but did not know its layout.
func noteChangedLayout(page *fetch.Page, document *Document) (*Document, error) {
	if page.Extraction.GetOutcome() != wire.Outcome_OUTCOME_CHANGED_LAYOUT {
		return document, nil
	}
	site := page.Extraction.GetSite()
	if document.Markdown == "" {
		return nil, fault.New(fault.ChangedLayout, "%s has a layout that the extractor for %s does not know, and no text; look at it with agent_browser open", address.Short(page.URL), site)
	}
	document.Notes = append(document.Notes, "The extractor for "+site+" does not know this layout, so the general reader was used. It cannot tell the item that was asked for from others on the page.")
	return document, nil
}

// video reads a YouTube video when there is no browser to run its extractor.
func (l *load) video(ctx context.Context, id string) (*Document, error) {
	wire.Report(ctx, "Fetching the video's captions")
	reader := youtube.Reader{Fetch: l.client.Direct, Locale: cmp.Or(l.client.Env["LC_ALL"], l.client.Env["LANG"])}
	page, err := reader.Read(ctx, id)
	if err != nil {
		return nil, err
	}
	if document, err := l.extracted(page); document != nil || err != nil {
		return document, err
	}
	return l.finish(ctx, examine(page))
}
