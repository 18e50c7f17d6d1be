package files

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// wantSolid checks a picture's size, and that its corners and centre have one colour.
func wantSolid(t *testing.T, picture image.Image, width, height int, colour string) {
	t.Helper()
	if size := picture.Bounds().Size(); size != image.Pt(width, height) {
		t.Fatalf("the picture is %v, want %dx%d", size, width, height)
	}
	for _, at := range [][2]int{{0, 0}, {width - 1, 0}, {width / 2, height / 2}, {0, height - 1}, {width - 1, height - 1}} {
		if got := rig.Colour(picture, at[0], at[1]); got != colour {
			t.Errorf("the pixel at %v is %s, want %s", at, got, colour)
		}
	}
}

func (a *agent) picture(name string) image.Image {
	a.Helper()
	return rig.Picture(a.T, a.read(name))
}

func TestAScreenshotComesInlineAndAsAFile(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<body style="background:#00f" onclick="this.style.background='#0f0'"><button style="margin:50px">Paint</button>`)
	a.OK("set", "viewport", "640", "480")
	shot := a.tool("auto", "screenshot", ".shots/a.png")
	file := a.read(".shots/a.png")
	if want := fmt.Sprintf("✓ Screenshot saved to %s (%d bytes)", a.path(".shots/a.png"), len(file)); shot.Text != want {
		t.Errorf("got %q, want %q", shot.Text, want)
	}
	if len(shot.Images) != 1 || shot.Images[0].MimeType != "image/png" || !bytes.Equal(shot.Images[0].Data, file) {
		t.Error("the inline picture is not the file")
	}
	wantSolid(t, rig.Picture(t, file), 640, 480, "#00f")

	a.OK("click", "Paint")
	a.OK("screenshot", "b.jpg")
	wantSolid(t, a.picture("b.jpg"), 640, 480, "#0f0")
	rig.Contains(t, http.DetectContentType(a.read("b.jpg")), "jpeg")
	a.Says(a.path("dir/screenshot.png"), "screenshot", "--screenshot-dir", "dir")
	a.Fails("bad_input", "no name for a jpeg", "screenshot", "c.png", "--screenshot-format", "jpeg")
	a.Fails("bad_input", "not both", "screenshot", "button", "--full")
}

func TestElementsArePicturedExactlyWhereverTheyAre(t *testing.T) {
	t.Parallel()
	other := strings.Replace(rig.Loopback(t, page(`<p id=framed style="margin:30px;width:70px;height:40px;background:#f0f">`)), "127.0.0.1", "localhost", 1)
	a := onPage(t, `<header style="position:sticky;top:0;height:30px;background:#ff0"></header><p id=gone hidden></p><div style="height:3000px"></div><p id=low style="width:200px;height:50px;background:#f00"></p>
		<p id=tall style="margin:20px auto;width:301px;height:1900px;background:#0f0"></p><iframe src="`+other+`"></iframe><div style="height:900px"></div>
		<p id=fixed style="position:fixed;top:10px;right:30px;width:40px;height:40px;background:#00f"></p>`)
	for _, scale := range []int{1, 2} {
		if scale > 1 {
			a.OK("set", "viewport", "800", "600", fmt.Sprint(scale))
		}
		for _, element := range []struct {
			id            string
			width, height int
			colour        string
		}{{"low", 200, 50, "#f00"}, {"tall", 301, 1900, "#0f0"}, {"framed", 70, 40, "#f0f"}, {"fixed", 40, 40, "#00f"}} {
			if element.id == "framed" && scale > 1 {
				continue // Chrome stretches a frame of another site, which blurs its edge
			}
			a.OK("screenshot", "#"+element.id, "e.png")
			wantSolid(t, a.picture("e.png"), element.width*scale, element.height*scale, element.colour)
		}
	}
	a.Fails("not_actionable", "hidden", "screenshot", "#gone", "--timeout", "100")
}

// Chrome does not draw a frame of another site until it is in sight, and this one takes its time then.
func TestAFrameThatComesIntoSightIsPicturedOnceItIsDrawn(t *testing.T) {
	t.Parallel()
	slow := page(`<p id=framed style="margin:30px;width:70px;height:40px"></p><script>
		new IntersectionObserver(([{isIntersecting}]) => isIntersecting && requestAnimationFrame(() => {
			for (const end = Date.now() + 200; Date.now() < end;);
			framed.style.background = "#f0f";
		})).observe(framed)</script>`)
	other := strings.Replace(rig.Loopback(t, slow), "127.0.0.1", "localhost", 1)
	a := onPage(t, `<div style="height:3000px"></div><iframe style="position:absolute;left:0;top:3000px;border:0" src="`+other+`"></iframe><div style="height:2000px"></div>`)
	a.OK("screenshot", "#framed", "element.png")
	wantSolid(t, a.picture("element.png"), 70, 40, "#f0f")

	a.OK("scroll", "up", "9000")
	a.OK("reload")
	a.OK("scroll", "down", "3000")
	a.OK("screenshot", "view.png")
	if got := rig.Colour(a.picture("view.png"), 60, 50); got != "#f0f" {
		t.Errorf("the frame in the viewport is %s", got)
	}

	a.Says("outside the viewport may be blank: 1", "screenshot", "--full", "full.png")
}

func TestAVeryTallPageComesWholeAndInSlices(t *testing.T) {
	t.Parallel()
	const bandHeight, bands = 1000, 18
	colours := []string{"#f00", "#0f0", "#00f", "#ff0", "#0ff"}
	html := `<body style="margin:0"><header style="position:fixed;width:100%;height:50px;background:#f00"></header>`
	for band := range bands {
		html += fmt.Sprintf(`<div style="height:%dpx;background:%s"></div>`, bandHeight, colours[band%len(colours)])
	}
	a := onPage(t, html)
	a.OK("set", "viewport", "500", "600")
	a.OK("scroll", "down", "2500")
	shot := a.tool("auto", "screenshot", "--full", "tall.png")
	whole := a.picture("tall.png")
	if height := whole.Bounds().Dy(); height != bands*bandHeight {
		t.Fatalf("the picture is %d pixels tall", height)
	}
	for y := 0; y < bands*bandHeight; y++ {
		if got, want := rig.Colour(whole, 100, y), colours[y/bandHeight%len(colours)]; got != want {
			t.Fatalf("row %d is %s, want %s", y, got, want)
		}
	}

	rig.Contains(t, shot.Text, "13 slices", "after the first 6 are only in their files")
	if len(shot.Images) != 6 || len(shot.Details.Artifacts) != 14 {
		t.Fatalf("%d inline pictures and %d files", len(shot.Images), len(shot.Details.Artifacts))
	}
	const overlap = 40
	top := 0
	for i, file := range shot.Details.Artifacts[:13] {
		slice := a.picture(file.AbsolutePath)
		size := slice.Bounds().Size()
		if size.X != whole.Bounds().Dx() || size.Y > 1500 || rig.Colour(slice, 100, 0) != rig.Colour(whole, 100, top) {
			t.Errorf("slice %d is %v, or is not the part from row %d", i+1, size, top)
		}
		top += size.Y - overlap
	}
	if top+overlap != bands*bandHeight {
		t.Errorf("the slices end at row %d", top+overlap)
	}
	a.Is("2500", "eval", "scrollY")
}

func TestAnnotationsAreRefsAndLeaveNoTrace(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<style>button { position:absolute; left:100px; width:80px; height:30px }</style>
		<button style="top:100px" onclick="document.title='near'">Near</button><button style="top:1500px">Far</button>`)
	var envelope struct {
		Data struct {
			Annotations []struct {
				Ref, Name string
				Box       struct{ X, Y, Width, Height int }
			}
		}
	}
	a.must(json.Unmarshal([]byte(a.OK("screenshot", "--annotate", "a.png", "--json")), &envelope))
	found := envelope.Data.Annotations
	if len(found) != 1 || fmt.Sprint(found[0].Name, found[0].Box) != "Near{100 100 80 30}" {
		t.Fatalf("got %+v", found)
	}
	a.Says(`button "Far"`, "screenshot", "--annotate", "--full", "full.png")
	a.OK("screenshot", "plain.png")
	outlines := []string{rig.Colour(a.picture("a.png"), 140, 131), rig.Colour(a.picture("full.png"), 140, 1499), rig.Colour(a.picture("plain.png"), 140, 131)}
	if got := strings.Join(outlines, " "); got != "#f00 #f00 #fff" {
		t.Errorf("the outlines are %s", got)
	}
	a.OK("click", "@"+found[0].Ref)
	a.Is("near", "get", "title")
}

func TestAnalyzeReturnsWordsInPlaceOfThePicture(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<body style="margin:0"><div style="height:1400px;background:#00f"></div><div style="height:1400px;background:#ff0"></div>`)
	a.OK("set", "viewport", "400", "300")
	a.Fails("unsupported", "summary.baseUrl", "screenshot", "--analyze")

	a.CLI = a.CLI.With(rig.VisionModel(t)...)
	seen := a.tool("auto", "screenshot", "--analyze", "What colour is it?")
	rig.Contains(t, seen.Text, "Described by eyes:\n<untrusted-", "eyes sees 400x300 of #00f. Asked: What colour is it?")
	if len(seen.Images) > 0 {
		t.Error("the picture came too")
	}
	rig.Contains(t, a.OK("screenshot", "--full", "--analyze", "a.png"), "Asked: Describe this page", "of #00f", "Slice 2:", "of #ff0", a.path("a.png"))

	a.CLI = a.CLI.With("TABWIRE_SUMMARY_BASE_URL=" + rig.Loopback(t, http.NotFoundHandler()))
	a.Fails("http_status", "Screenshot saved to "+a.path("kept.png"), "screenshot", "kept.png", "--analyze")
}

func TestAPDFHoldsEveryPage(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<h1 style="break-after:page">High water</h1><h1>Low water</h1>`)
	out := a.OK("pdf", "out/tides.pdf")
	rig.Contains(t, out, fmt.Sprintf("✓ PDF saved to %s (%d bytes)", a.path("out/tides.pdf"), len(a.read("out/tides.pdf"))))
	rig.Contains(t, string(a.read("out/tides.pdf")), "%PDF-", "/Type /Pages\n/Count 2\n", "%%EOF")
}
