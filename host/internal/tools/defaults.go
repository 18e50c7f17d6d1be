// Package tools holds each tool's schema, description and behaviour, composed from the jobs.
package tools

// Defaults returns the tools that are always on.
func Defaults() []*Tool { return []*Tool{searchWeb, visitPage, agentBrowser} }
