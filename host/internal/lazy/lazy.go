// Package lazy puts off work that would slow the start of every command, though most commands never need it.
package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// Pattern is a regular expression that is compiled at its first use. Its methods are those of regexp.Regexp.
type Pattern struct{ compiled func() *regexp.Regexp }

// Regexp is regexp.MustCompile for a package's variable. In a test it compiles at once, so that a mistake is found.
func Regexp(pattern string) Pattern {
	p := Pattern{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })}
	if testing.Testing() {
		p.compiled()
	}
	return p
}

func (p Pattern) Find(b []byte) []byte { return p.compiled().Find(b) }

func (p Pattern) FindAllString(s string, n int) []string { return p.compiled().FindAllString(s, n) }

func (p Pattern) FindAllStringIndex(s string, n int) [][]int {
	return p.compiled().FindAllStringIndex(s, n)
}

func (p Pattern) FindAllStringSubmatch(s string, n int) [][]string {
	return p.compiled().FindAllStringSubmatch(s, n)
}

func (p Pattern) FindAllStringSubmatchIndex(s string, n int) [][]int {
	return p.compiled().FindAllStringSubmatchIndex(s, n)
}

func (p Pattern) FindIndex(b []byte) []int { return p.compiled().FindIndex(b) }

func (p Pattern) FindString(s string) string { return p.compiled().FindString(s) }

func (p Pattern) FindStringSubmatch(s string) []string { return p.compiled().FindStringSubmatch(s) }

func (p Pattern) FindSubmatch(b []byte) [][]byte { return p.compiled().FindSubmatch(b) }

func (p Pattern) Match(b []byte) bool { return p.compiled().Match(b) }

func (p Pattern) MatchString(s string) bool { return p.compiled().MatchString(s) }

func (p Pattern) ReplaceAll(b, with []byte) []byte { return p.compiled().ReplaceAll(b, with) }

func (p Pattern) ReplaceAllLiteralString(s, with string) string {
	return p.compiled().ReplaceAllLiteralString(s, with)
}

func (p Pattern) ReplaceAllString(s, with string) string {
	return p.compiled().ReplaceAllString(s, with)
}

func (p Pattern) ReplaceAllStringFunc(s string, with func(string) string) string {
	return p.compiled().ReplaceAllStringFunc(s, with)
}

func (p Pattern) Split(s string, n int) []string { return p.compiled().Split(s, n) }

func (p Pattern) FindStringIndex(s string) []int { return p.compiled().FindStringIndex(s) }
