package visit

import (
	"errors"

	"google.golang.org/protobuf/proto"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/fault"
)

// conceal takes the secrets of a page's address out of what was read, before it is cut, kept or summarised.
func conceal(asked string, document *Document, err error) (*Document, error) {
	if err != nil {
		if shown := address.ConcealWithin(err.Error()); shown != err.Error() {
			failure := fault.From(err)
			if known, ok := errors.AsType[*wire.Fault](err); ok {
				failure = proto.CloneOf(known)
			}
			failure.Message = shown
			return nil, failure
		}
		return nil, err
	}
	copies := address.CopyHider(document.URL, asked)
	document.URL, document.Title = address.Conceal(document.URL), copies.Replace(document.Title)
	if markdown := copies.Replace(document.Markdown); markdown != document.Markdown {
		before := string([]rune(document.Markdown)[:document.Start])
		document.Markdown, document.Start = markdown, len([]rune(copies.Replace(before)))
	}
	document.wholePage = copies.Replace(document.wholePage)
	for i, note := range document.Notes {
		document.Notes[i] = copies.Replace(note)
	}
	return document, nil
}
