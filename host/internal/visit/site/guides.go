package site

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/temoto/robotstxt"
	"golang.org/x/net/html/charset"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
)

const (
	maxSitemaps = 12
	// maxSitemapBytes is the format's own limit, after decompression.
	maxSitemapBytes = 50 << 20
	// A sitemap's pages count as this far from the front, behind those that the front page and llms.txt name.
	sitemapDepth = 2
)

// readGuides reads what a site publishes for programs: robots.txt, llms.txt and sitemaps. Most sites lack some of them.
func (c *crawl) readGuides(ctx context.Context) {
	wire.Report(ctx, "Looking for the list of %s's pages", c.scope.root.Host)
	sitemaps := c.readRobots(ctx)
	for _, address := range c.upwards("llms.txt") {
		if page := c.guide(ctx, address); page != nil && c.addListed(linksOf(page), 1) {
			break
		}
	}
	if c.readSitemaps(ctx, sitemaps) {
		return
	}
	guesses := append(c.upwards("sitemap.xml"), c.scope.root.JoinPath("sitemap.xml.gz"), resolve(c.scope.root, "/sitemap_index.xml"))
	for _, guess := range guesses {
		if c.readSitemaps(ctx, []*url.URL{guess}) {
			return
		}
	}
}

// upwards names a file in the address's folder, in its topmost folder and at the site's root.
func (c *crawl) upwards(name string) []*url.URL {
	top, _, _ := strings.Cut(c.scope.root.Path[1:], "/")
	var addresses []*url.URL
	for _, file := range slices.Compact([]string{c.scope.root.Path + name, path.Join("/", top, name), "/" + name}) {
		addresses = append(addresses, &url.URL{Scheme: c.scope.root.Scheme, Host: c.scope.root.Host, Path: file})
	}
	return addresses
}

// guide returns a file that is no HTML page, which many sites serve in place of a 404. It returns nil for any failure.
func (c *crawl) guide(ctx context.Context, address *url.URL) *fetch.Page {
	if c.tried[address.String()] || c.isStopped() {
		return nil
	}
	c.tried[address.String()] = true
	page, err := c.client.ForFound().Guarded(c.guardFor(address, forGuide)).Get(ctx, fetch.Request{URL: address.String()})
	if fault.Is(err, fault.TooLarge, fault.Timeout, fault.Network, fault.NeedsApproval) || err == nil && (page.Unfinished || page.Status >= http.StatusInternalServerError) {
		c.isListCut = true
	}
	if err != nil || page.Status != http.StatusOK || page.Sniff().Is("text/html") {
		return nil
	}
	page.Header.Set("Content-Type", "text/markdown")
	return page
}

func (c *crawl) readRobots(ctx context.Context) (sitemaps []*url.URL) {
	address := resolve(c.scope.root, "/robots.txt")
	page := c.guide(ctx, address)
	if page == nil {
		return nil
	}
	robots, err := robotstxt.FromString(page.Text())
	if err != nil {
		// The library refuses a whole file for one odd line, and the sitemaps are still wanted.
		if robots, err = robotstxt.FromString(sitemapLines(page.Text())); err != nil {
			return nil
		}
	}
	group := robots.FindGroup("tabwire")
	c.pace.slowTo(group.CrawlDelay)
	// A site that is for its users alone shuts all crawlers out, and one of those users has asked for this part of it.
	if group.Test(c.scope.root.Path+"page") && group.Test(c.entries[0].url.RequestURI()) {
		c.robots = group
	}
	for _, sitemap := range robots.Sitemaps {
		if target := resolve(address, sitemap); target != nil {
			sitemaps = append(sitemaps, target)
		}
	}
	return sitemaps
}

func sitemapLines(robots string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(robots, "\n"), func(line string) bool {
		return !strings.HasPrefix(strings.ToLower(strings.TrimSpace(line)), "sitemap")
	}), "\n")
}

// readSitemaps reads sitemaps and those that they name, and reports whether any had a page under the address.
func (c *crawl) readSitemaps(ctx context.Context, queue []*url.URL) (found bool) {
	for len(queue) > 0 && ctx.Err() == nil && c.sitemaps < maxSitemaps {
		slices.SortStableFunc(queue, func(a, b *url.URL) int { return c.nearness(b) - c.nearness(a) })
		address := queue[0]
		queue = queue[1:]
		if verdict, _ := c.scope.judgeAddress(address); !c.scope.isSameSite(address) || verdict >= doubtful {
			c.isListCut = c.isListCut || verdict < doubtful
			continue
		}
		page := c.guide(ctx, c.scope.clean(address))
		if page == nil {
			continue
		}
		c.sitemaps++
		pages, more, isWhole := c.parseSitemap(address, page.Body)
		found, queue = c.addListed(pages, sitemapDepth) || found, append(queue, more...)
		c.isListCut = c.isListCut || !isWhole
	}
	c.isListCut = c.isListCut || len(queue) > 0
	return found
}

// nearness counts the folders of the address that a sitemap's name repeats, as sitemap-docs.xml does for /docs/.
func (c *crawl) nearness(sitemap *url.URL) (count int) {
	for folder := range strings.SplitSeq(strings.Trim(c.scope.root.Path, "/"), "/") {
		if strings.Contains(sitemap.Path, folder) {
			count++
		}
	}
	return count
}

func (c *crawl) addListed(links []link, depth int) (found bool) {
	for i := range links {
		links[i].isListed = true
	}
	kept, _ := c.scope.sift(links)
	return len(c.add(kept, depth)) > 0
}

// parseSitemap reads XML or a list of addresses, compressed or not, as far as it can be read.
func (c *crawl) parseSitemap(base *url.URL, body []byte) (pages []link, sitemaps []*url.URL, isWhole bool) {
	isWhole = true
	if unpacked, err := gzip.NewReader(bytes.NewReader(body)); err == nil {
		body, err = io.ReadAll(io.LimitReader(unpacked, maxSitemapBytes))
		isWhole = err == nil && len(body) < maxSitemapBytes
	}
	add := func(location string, isSitemap bool) {
		switch target := resolve(base, location); {
		case target == nil || !isSitemap && !c.scope.holds(target):
		case len(pages)+len(sitemaps) >= maxKnown:
			isWhole = false
		case isSitemap:
			sitemaps = append(sitemaps, target)
		default:
			pages = append(pages, link{url: target})
		}
	}
	body = bytes.TrimLeft(body, "\ufeff \t\r\n")
	if !bytes.HasPrefix(body, []byte("<")) {
		for line := range bytes.Lines(body) {
			if bytes.HasPrefix(line, []byte("http")) {
				add(string(line), false)
			}
		}
		return pages, sitemaps, isWhole
	}
	decoder := xml.NewDecoder(bytes.NewReader(body))
	decoder.Strict, decoder.CharsetReader = false, charset.NewReaderLabel
	for {
		token, err := decoder.Token()
		if err != nil {
			return pages, sitemaps, isWhole && errors.Is(err, io.EOF)
		}
		if start, ok := token.(xml.StartElement); ok && (start.Name.Local == "url" || start.Name.Local == "sitemap") {
			var item struct {
				Location string `xml:"loc"`
			}
			if decoder.DecodeElement(&item, &start) == nil {
				add(item.Location, start.Name.Local == "sitemap")
			}
		}
	}
}
