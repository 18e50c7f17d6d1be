package visit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"tabwire/host/internal/address"
	"tabwire/host/internal/deadline"
	"tabwire/host/internal/document/archive"
	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/document/notebook"
	"tabwire/host/internal/document/office"
	"tabwire/host/internal/document/plain"
	"tabwire/host/internal/document/reader"
	"tabwire/host/internal/document/wall"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/lazy"
)

// maxImageBytes is what model providers accept.
const maxImageBytes = 5 << 20

type kind int

const (
	kindOther kind = iota
	kindHTML
	kindPDF
	// kindPackage is a container that may hold an Office file or a book.
	kindPackage
	kindImage
	kindText
)

var imageTypes = htmltree.NewSet("image/png image/jpeg image/gif image/webp")

// kindOf believes a server that declares HTML or text. Otherwise the bytes decide: PDFs and source code come under any type.
func kindOf(page *fetch.Page) kind {
	declared := page.MediaType()
	switch {
	case strings.HasPrefix(string(page.Body[:min(len(page.Body), 5)]), "%PDF-"):
		return kindPDF
	case archive.Is(page.Body) || office.IsCompound(page.Body):
		return kindPackage
	case declared == "text/html" || declared == "application/xhtml+xml":
		if bytes.HasPrefix(page.Body, []byte("{")) && notebook.Is(string(page.Body)) {
			return kindText
		}
		return kindHTML
	case len(page.Body) == 0 && !strings.HasPrefix(declared, "text/") && declared != "":
		return kindOther
	}
	sniffed := page.Sniff()
	switch {
	case sniffed.Is("application/pdf"):
		return kindPDF
	case imageTypes[sniffed.String()]:
		return kindImage
	// Many sites' exports for Word and Excel are HTML under another name.
	case sniffed.Is("text/html") && (declared == "" || declared == "application/msword" || declared == "application/vnd.ms-excel" || claimsPackage(page)):
		return kindHTML
	case claimsPackage(page):
		return kindPackage
	}
	for ; sniffed != nil; sniffed = sniffed.Parent() {
		if sniffed.Is("text/plain") {
			return kindText
		}
	}
	return kindOther
}

// convert turns a good answer into a document.
func (j *Job) convert(ctx context.Context, page *fetch.Page, part Part, fragment string) (*Document, error) {
	document, err := deadline.Run(ctx, func() (*Document, error) { return j.toDocument(ctx, page, part, fragment) })
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, slowConversion{fault.New(fault.Timeout, "%s arrived, but its %d KB could not be converted in the time left; raise read.timeoutMs, or read a smaller page",
			address.Short(page.URL), len(page.Body)>>10)}
	}
	return document, err
}

// slowConversion is a timeout for which the server is not to blame.
type slowConversion struct{ error }

func (s slowConversion) Unwrap() error { return s.error }

func (j *Job) toDocument(ctx context.Context, page *fetch.Page, part Part, fragment string) (*Document, error) {
	base, err := url.Parse(page.URL)
	if err != nil {
		return nil, fault.New(fault.BadInput, "the page's address %q cannot be read: %v", address.Short(page.URL), errors.Unwrap(err))
	}
	document := &Document{URL: page.URL, Route: page.Route, Status: page.Status}
	kind := kindOf(page)
	selector, err := reader.ParseSelector(part.Selector)
	if err != nil {
		return nil, err
	}
	if selector != nil && kind != kindHTML {
		return nil, fault.New(fault.BadInput, "%s is not HTML, so a selector cannot apply; use find", address.Short(page.URL))
	}
	switch kind {
	case kindHTML:
		options := reader.Options{URL: base, Whole: part.Whole || selector != nil, Selector: selector, Fragment: fragment}
		err = document.fromHTML(ctx, page.Text(), options, part.searched)
	case kindPDF:
		err = document.fromPDF(ctx, j.pdfs, page, part, fragment)
	case kindPackage:
		content, failure := readPackage(ctx, page)
		if content == nil && failure == nil {
			return nil, unsupported(page)
		}
		if err = failure; err == nil {
			document.take(content, fragment)
		}
	case kindText:
		err = document.fromText(page, base, fragment)
	case kindImage:
		if len(page.Body) > maxImageBytes {
			return nil, fault.New(fault.TooLarge, "%s is an image over the limit of %d MB; find a smaller version", address.Short(page.URL), maxImageBytes>>20)
		}
		document.Image = &Image{page.Sniff().String(), page.Body}
	default:
		return nil, unsupported(page)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", address.Short(page.URL), err)
	}
	document.Title = cmp.Or(document.Title, fileName(page), base.Host)
	if page.Unfinished {
		document.noteGap("The page never finished loading; this is what had arrived.")
	}
	if document.Image == nil && strings.TrimSpace(document.Markdown) == "" {
		document.Notes = append(document.Notes, "The page has no text.")
	}
	return document, nil
}

// plainType keeps a server from writing to the model through its Content-Type.
var plainType = lazy.Regexp(`^(application|audio|font|image|model|multipart|video)/[a-z0-9.+-]{1,80}$`)

func unsupported(page *fetch.Page) error {
	mediaType := page.MediaType()
	if !plainType.MatchString(mediaType) || strings.HasSuffix(mediaType, "/octet-stream") {
		mediaType = page.Sniff().String()
	}
	return fault.New(fault.Unsupported, "%s is a file of type %.100s, which cannot be read as text; save it with agent_browser download URL PATH, or with curl", address.Short(page.URL), mediaType)
}

func (d *Document) fromText(page *fetch.Page, base *url.URL, fragment string) error {
	text := page.Text()
	if notebook.Is(text) || suffixOf(page) == ".ipynb" {
		content, err := notebook.Read(text)
		if err != nil {
			return err
		}
		if content != nil {
			d.take(content, fragment)
			return nil
		}
	}
	d.Title, d.Markdown = plain.Markdown(text, page.MediaType(), base)
	d.startAtHeading(fragment)
	return nil
}

func (d *Document) fromHTML(ctx context.Context, page string, options reader.Options, searched bool) error {
	article, err := reader.Read(ctx, page, options)
	if err != nil {
		return err
	}
	d.Title, d.Author, d.Published, d.Site, d.Markdown = article.Title, article.Author, article.Published, article.Site, article.Markdown
	if article.Whole && !options.Whole && !wall.IsThin(len(d.Markdown)) {
		d.Notes = append(d.Notes, "No main content stood out, so this is the whole page.")
	}
	if article.LeftOut > 0 {
		d.Notes = append(d.Notes, fmt.Sprintf("About %d words of prose outside the main content were left out; %s gives the whole page.", article.LeftOut, wholeOption))
	}
	if searched && !article.Whole {
		whole, err := reader.Read(ctx, page, reader.Options{URL: options.URL, Whole: true})
		if err != nil {
			return err
		}
		d.wholePage = whole.Markdown
	}
	if article.FragmentOffset >= 0 {
		d.startAt(article.FragmentOffset)
	} else {
		d.startAtHeading(options.Fragment)
	}
	return nil
}

func (d *Document) startAt(byteOffset int) {
	d.Start = utf8.RuneCountInString(d.Markdown[:byteOffset])
}
