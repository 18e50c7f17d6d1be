package archive

import (
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"

	"tabwire/host/internal/document"
)

const (
	maxHeld  = 1_000_000
	maxDepth = 200
	maxToken = 8 << 20
)

// Element is an XML element, known by its name without a namespace: strict and transitional Office files differ in little else.
// Its methods take nil for an element that is absent.
type Element struct {
	Name     string
	Children []*Element
	attrs    []xml.Attr
	text     []byte
}

// XML parses a whole part, and returns its root.
func (a *Archive) XML(name string) (*Element, error) { return a.Stream(name, "", nil) }

// Stream is XML for a large part: the children of the element named list are given to each, and not kept.
func (a *Archive) Stream(name, list string, each func(*Element) error) (*Element, error) {
	content, err := a.open(name)
	if err != nil {
		return nil, err
	}
	// The decoder holds a whole tag or text, so each may read only so much.
	rationed := &io.LimitedReader{R: content}
	decoder := xml.NewDecoder(rationed)
	decoder.Entity, decoder.CharsetReader = xml.HTMLEntity, declaredCharset
	open := []*Element{{}}
	held, heldOutside := 0, 0
	inList := func() bool { return len(open) <= 3 && each != nil && open[len(open)-1].Name == list }
	for {
		rationed.N = maxToken
		token, err := decoder.RawToken()
		if rationed.N == 0 {
			return nil, document.TooLarge("8 MB in one XML tag or text")
		}
		if errors.Is(err, io.EOF) && len(open) == 1 && len(open[0].Children) > 0 {
			return open[0].Children[0], nil
		}
		if err != nil {
			return nil, damagedPart(name, err)
		}
		current := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			element := &Element{Name: token.Name.Local, attrs: token.Attr}
			if inList() {
				heldOutside = held
			} else {
				current.Children = append(current.Children, element)
			}
			if open, held = append(open, element), held+1+len(token.Attr)/2; held > maxHeld || len(open) > maxDepth {
				return nil, document.TooLarge("1,000,000 XML elements in one table or part, nested at most 200 deep")
			}
		case xml.CharData:
			if len(current.Children) == 0 && !inList() {
				current.text = append(current.text, token...)
			}
		case xml.EndElement:
			if current.Name != token.Name.Local {
				return nil, damagedPart(name, errors.New("its tags do not match"))
			}
			if open = open[:len(open)-1]; inList() {
				held = heldOutside
				if err := errors.Join(a.ctx.Err(), each(current)); err != nil {
					return nil, err
				}
			}
		}
	}
}

func declaredCharset(label string, content io.Reader) (io.Reader, error) {
	if strings.EqualFold(label, "utf-16") {
		return content, nil // its byte order mark has been acted on
	}
	return charset.NewReaderLabel(label, content)
}

// Child follows a path of names, taking the first match at each step.
func (e *Element) Child(names ...string) *Element {
	if e == nil || len(names) == 0 {
		return e
	}
	for _, child := range e.Children {
		if child.Name == names[0] {
			return child.Child(names[1:]...)
		}
	}
	return nil
}

// All yields the children with a name, or all of them for "".
func (e *Element) All(name string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for i := 0; e != nil && i < len(e.Children); i++ {
			if child := e.Children[i]; (name == "" || child.Name == name) && !yield(child) {
				return
			}
		}
	}
}

// Below returns the outermost elements with a name at any depth.
func (e *Element) Below(name string) []*Element {
	var found []*Element
	for child := range e.All("") {
		if child.Name == name {
			found = append(found, child)
		} else {
			found = append(found, child.Below(name)...)
		}
	}
	return found
}

// Find returns the first element with a name at any depth.
func (e *Element) Find(name string) *Element {
	for child := range e.All("") {
		if child.Name == name {
			return child
		}
		if found := child.Find(name); found != nil {
			return found
		}
	}
	return nil
}

// Text returns the text of an element that has no children.
func (e *Element) Text() string {
	if e == nil {
		return ""
	}
	return string(e.text)
}

// Attr returns an attribute's value, or "".
func (e *Element) Attr(name string) string { return e.attr(name, false) }

// PrefixedAttr tells r:id from id.
func (e *Element) PrefixedAttr(name string) string { return e.attr(name, true) }

func (e *Element) attr(name string, prefixed bool) string {
	for i := 0; e != nil && i < len(e.attrs); i++ {
		if attr := e.attrs[i]; attr.Name.Local == name && attr.Name.Space != "xmlns" && (!prefixed || attr.Name.Space != "") {
			return attr.Value
		}
	}
	return ""
}

// Int returns an attribute as a number, or otherwise if it is absent or is not one.
func (e *Element) Int(name string, otherwise int) int {
	if value := e.Attr(name); value != "" {
		if number, err := strconv.ParseInt(value, 10, 32); err == nil {
			return int(number)
		}
	}
	return otherwise
}

// Flag reports whether an attribute is true.
func (e *Element) Flag(name string) bool {
	value := e.Attr(name)
	return value == "1" || value == "true" || value == "on"
}
