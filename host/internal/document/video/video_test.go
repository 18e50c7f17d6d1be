package video

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/at-wat/ebml-go"
	"github.com/at-wat/ebml-go/webm"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAWebMKeepsEachFramesTimeAndItsCuesFindTheClusters(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	video := Video{Width: 640, Height: 480}
	for i := range 300 {
		video.Frames = append(video.Frames, Frame{At: video.Length, Key: i%70 == 0, Data: make([]byte, 1+random.IntN(3000))})
		video.Length += time.Duration(1+random.IntN(2000)) * time.Millisecond
	}
	content, err := video.WebM()
	must(t, err)
	var file struct {
		Header  webm.EBMLHeader `ebml:"EBML"`
		Segment webm.Segment
	}
	must(t, ebml.Unmarshal(bytes.NewReader(content), &file))
	rest := video.Frames
	for _, cluster := range file.Segment.Cluster {
		for _, block := range cluster.SimpleBlock {
			if at := int64(cluster.Timecode) + int64(block.Timecode); at != rest[0].At.Milliseconds() || block.Keyframe != rest[0].Key {
				t.Fatalf("the frame at %v is at %d ms", rest[0].At, at)
			}
			rest = rest[1:]
		}
	}
	if len(rest) > 0 || len(file.Segment.Cues.CuePoint) != 5 {
		t.Fatalf("%d frames are missing, and there are %d cues", len(rest), len(file.Segment.Cues.CuePoint))
	}
	const infoID, clusterID = "\x15\x49\xa9\x66", "\x1f\x43\xb6\x75"
	before, _, _ := bytes.Cut(content, []byte(infoID))
	inside := content[len(before):]
	for _, cue := range file.Segment.Cues.CuePoint {
		if !bytes.HasPrefix(inside[cue.CueTrackPositions[0].CueClusterPosition:], []byte(clusterID)) {
			t.Errorf("the cue for %d ms points at no cluster", cue.CueTime)
		}
	}
}

func TestAGIFKeepsFlatColoursRealTimeAndItsLimit(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	flat := color.NRGBA{11, 87, 208, 255}
	video := Video{Width: 200, Height: 100}
	for i := range 20 {
		patch := image.NewNRGBA(image.Rect(0, 0, 100, 50))
		draw.Draw(patch, patch.Rect, image.NewUniform(flat), image.Point{}, draw.Src)
		for at := range 1000 {
			patch.Set(at%100, at/100, color.NRGBA{uint8(random.Uint32()), uint8(random.Uint32()), uint8(random.Uint32()), 255})
		}
		patch.Set(99, 49, color.NRGBA{})
		var data bytes.Buffer
		must(t, png.Encode(&data, patch))
		video.Frames = append(video.Frames, Frame{At: video.Length, X: i, Y: i, Data: data.Bytes()})
		video.Length += 37 * time.Millisecond
	}
	content, count, err := video.GIF(t.Context(), 1<<20)
	must(t, err)
	whole, err := gif.DecodeAll(bytes.NewReader(content))
	must(t, err)
	ticks := 0
	for i, frame := range whole.Image {
		ticks += whole.Delay[i]
		_, _, _, alpha := frame.At(i+99, i+49).RGBA()
		if got := color.NRGBAModel.Convert(frame.At(i+50, i+30)); got != flat || alpha != 0 {
			t.Errorf("frame %d has %v for %v, and alpha %d where nothing changed", i, got, flat, alpha)
		}
	}
	if count != 20 || ticks != 74 {
		t.Errorf("%d frames last %d hundredths of a second", count, ticks)
	}
	limit := len(content) / 2
	content, count, err = video.GIF(t.Context(), limit)
	must(t, err)
	if cut, err := gif.DecodeAll(bytes.NewReader(content)); err != nil || len(cut.Image) != count || count < 8 || len(content) > limit {
		t.Errorf("a limit of %d bytes gave %d, in %d frames: %v", limit, len(content), count, err)
	}
}
