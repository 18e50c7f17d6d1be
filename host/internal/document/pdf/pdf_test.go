package pdf

import (
	"bytes"
	"context"
	"fmt"
	"image/jpeg"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tabwire/host/internal/fault"
)

func TestText(t *testing.T) {
	page := func(number int, body string) string {
		return prose(72, 760, "Annual survey") + body + prose(72, 30, fmt.Sprintf("Sheet %d", number))
	}
	got, err := reader.Text(t.Context(), pages(
		page(7, show("Prose", 18, 72, 700, "Method")+
			prose(72, 670, `The caf\351 kept well-known records of every obser-`)+
			prose(72, 658, "vation that was made on the shore, with a well-")+
			prose(72, 646, "known gap.")+
			prose(72, 620, "# of birds")+prose(72, 608, "[Page 9]")),
		page(8, show("Code", 10, 72, 700, "if seen:")+show("Code", 10, 96, 688, "count += 1")),
		page(9, prose(72, 700, "The end.")),
		"", scan,
	).bytes(), Need{})
	if err != nil {
		t.Fatal(err)
	}
	want := &Document{Title: "Field notes", Author: "Survey team", Pages: 5, Converted: 5, Markdown: strings.Join([]string{
		"[Page 1]", "Annual survey", "# Method",
		"The café kept well-known records of every observation that was made on the shore, with a well-known gap.", "\\# of birds\n\\[Page 9]", "Sheet 7",
		"[Page 2]", "```\nif seen:\n    count += 1\n```",
		"[Page 3]", "The end.",
		"[Page 4]", "(This page is blank.)",
		"[Page 5]", "(Page 5 is a picture, and its text cannot be searched.)\n",
	}, "\n\n")}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheFirstPagesReadAsTheyDoInTheWhole(t *testing.T) {
	var long file
	for i := range 120 {
		long.pages = append(long.pages, prose(72, 760, "Annual survey")+show("Bold", 10, 72, 700, fmt.Sprintf("%d Part", i%9+1))+
			prose(72, 680, "What was seen on the shore, and by whom.")+prose(72, 30, fmt.Sprint(i+1)))
	}
	whole, err := reader.Text(t.Context(), long.bytes(), Need{})
	if err != nil {
		t.Fatal(err)
	}
	for _, need := range []Need{{Chars: 1}, {Chars: 900}, {Page: 50, Chars: 200}} {
		start, err := reader.Text(t.Context(), long.bytes(), need)
		if err != nil {
			t.Fatal(err)
		}
		_, shown, _ := strings.Cut(start.Markdown, Mark(max(need.Page, 1)))
		if start.Converted >= 120 || len(shown) < need.Chars-len(Mark(50)) || !strings.HasPrefix(whole.Markdown, start.Markdown) {
			t.Errorf("%+v converted %d pages, to %q", need, start.Converted, start.Markdown)
		}
	}
}

func TestPictures(t *testing.T) {
	f := pages(prose(72, 700, "A letter"), scan, scan+prose(72, 20, "Received 4 May"))
	if got := PicturesIn(markdownOf(t, f)); !slices.Equal(got, []int{2, 3}) {
		t.Errorf("the pictures are pages %v", got)
	}
	pictures, err := reader.Pictures(t.Context(), f.bytes(), []int{2, 1})
	if err != nil {
		t.Fatal(err)
	}
	for i, wantBlue := range []bool{false, true} {
		pixels, err := jpeg.Decode(bytes.NewReader(pictures[i].Data))
		if err != nil {
			t.Fatal(err)
		}
		if red, _, blue, _ := pixels.At(600, 800).RGBA(); pixels.Bounds().Dy() != pictureSide || red < 0xf000 || blue > 0xf000 != wantBlue {
			t.Errorf("picture %d is %v, with red %x and blue %x", i, pixels.Bounds(), red, blue)
		}
	}
}

func TestTextSaysWhyItCannotRead(t *testing.T) {
	key := strings.Repeat("ab", 32)
	secret := pages(prose(72, 700, "Secret"))
	cut := secret.bytes()[:40]
	secret.inTrailer = fmt.Sprintf("/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%[1]s>>>", key)
	for _, test := range []struct {
		says string
		code fault.Code
		data []byte
	}{
		{"password", fault.Unsupported, secret.bytes()},
		{"damaged", fault.BadInput, cut},
		{"empty", fault.BadInput, nil},
		{"100 MB", fault.TooLarge, make([]byte, MaxBytes+1)},
	} {
		if _, err := reader.Text(t.Context(), test.data, Need{}); !fault.Is(err, test.code) || !strings.Contains(err.Error(), test.says) {
			t.Errorf("got %v, want %s saying %q", err, test.code, test.says)
		}
	}
}

func TestCancellingStopsTheEngineAndSparesTheNextDocument(t *testing.T) {
	f := pages(prose(72, 700, "Hello"))
	ctx, cancel := context.WithCancel(t.Context())
	finished := make(chan bool, 1)
	_, err := withEngine(ctx, reader, func(e *engine) (document *Document, err error) {
		defer func() { finished <- document != nil }()
		d, _ := open(e, f.bytes())
		cancel()
		return d.read(Need{})
	})
	if !fault.Is(err, fault.Cancelled) || <-finished {
		t.Errorf("got %v, want the job interrupted", err)
	}
	if got := markdownOf(t, f); got != "Hello" {
		t.Errorf("the next document gave %q", got)
	}
}
