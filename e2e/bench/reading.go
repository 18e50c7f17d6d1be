package main

import (
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// readingTime compares URL to text. The peers give the page's plain text, which is less work than Markdown.
func readingTime(s *stage) (rows []row, err error) {
	for _, page := range realPages {
		url := s.site.URL + page.path
		finishes, err := race(11, page.words,
			entrant{"fetch", s.visit(url, false)},
			entrant{"tab", s.visit(url, true)},
			entrant{"agent-browser", func() (string, error) {
				if _, err := s.agentBrowser("open", url); err != nil {
					return "", err
				}
				return s.agentBrowser("read")
			}},
			entrant{"Playwright tuned", openAndRead(s.tuned, url)},
			entrant{"Playwright", openAndRead(s.playwright, url)},
			entrant{"cookie-less agent-browser read", func() (string, error) { return s.agentBrowser("read", url) }},
		)
		if err != nil {
			return rows, err
		}
		fastest := min(finishes["agent-browser"].time, finishes["Playwright tuned"].time, finishes["Playwright"].time).Seconds()
		fetch, tab := finishes["fetch"].time, finishes["tab"].time
		usual, err := s.agent.Tool("visit_page", map[string]any{"url": url})
		if err != nil {
			return rows, err
		}
		tokens, err := countTokens(usual, finishes["fetch"].text, finishes["agent-browser"].text, finishes["Playwright"].text)
		if err != nil {
			return rows, err
		}
		rows = append(rows,
			row{measure: "read " + page.name, ours: ms(fetch), peers: listTimes(finishes, "agent-browser", "Playwright tuned", "Playwright")}.judged(fetch.Seconds()/fastest, 0.2),
			row{measure: "  through a tab", ours: ms(tab), peers: "as above"}.judged(tab.Seconds()/fastest, 1.1),
			row{measure: "  without cookies", peers: listTimes(finishes, "cookie-less agent-browser read")},
			row{measure: "  tokens", ours: fmt.Sprintf("%d (uncut %d)", tokens[0], tokens[1]), peers: fmt.Sprintf("agent-browser %d, Playwright %d", tokens[2], tokens[3])},
		)
	}
	return rows, nil
}

func (s *stage) visit(url string, render bool) func() (string, error) {
	route := map[bool]string{false: "fetch", true: "tab"}[render]
	return func() (string, error) {
		result, err := s.agent.Result("visit_page", map[string]any{"url": url, "render": render, "maxChars": 0})
		if taken := result.GetData().AsMap()["route"]; err == nil && taken != route {
			err = fmt.Errorf("it took the route %v", taken)
		}
		return result.GetText(), err
	}
}

func openAndRead(playwright *mcp.ClientSession, url string) func() (string, error) {
	return func() (string, error) {
		if _, err := callMCP(playwright, "browser_navigate", map[string]any{"url": url}); err != nil {
			return "", err
		}
		return callMCP(playwright, "browser_evaluate", map[string]any{"function": "() => document.body.innerText"})
	}
}
