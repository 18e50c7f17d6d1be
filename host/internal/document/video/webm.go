package video

import (
	"bytes"
	"math"
	"time"

	"github.com/at-wat/ebml-go"
	"github.com/at-wat/ebml-go/webm"
)

const (
	track      = 1
	videoTrack = 1
)

// segment has its cues before its clusters, where a player finds them without a table of contents.
type segment struct {
	Info    webm.Info      `ebml:"Info"`
	Tracks  webm.Tracks    `ebml:"Tracks"`
	Cues    cues           `ebml:"Cues"`
	Cluster []webm.Cluster `ebml:"Cluster"`
}

type cues struct {
	CuePoint []cuePoint `ebml:"CuePoint"`
}

type cuePoint struct {
	Time  uint64 `ebml:"CueTime"`
	Place struct {
		Track uint64 `ebml:"CueTrack"`
		// Position has a fixed width, so that filling it in moves no cluster.
		Position uint64 `ebml:"CueClusterPosition,size=8"`
	} `ebml:"CueTrackPositions"`
}

// WebM returns a file that states its length and can be sought in.
func (v Video) WebM() ([]byte, error) {
	picture := &webm.Video{PixelWidth: uint64(v.Width), PixelHeight: uint64(v.Height)}
	content := segment{
		Info:   webm.Info{TimecodeScale: uint64(time.Millisecond), MuxingApp: "tabwire", WritingApp: "tabwire", Duration: float64(v.Length.Milliseconds())},
		Tracks: webm.Tracks{TrackEntry: []webm.TrackEntry{{TrackNumber: track, TrackUID: track, CodecID: "V_VP8", TrackType: videoTrack, Video: picture}}},
	}
	clusters := v.clusters()
	var offsets []uint64
	var offset uint64
	for _, cluster := range clusters {
		if cluster.SimpleBlock[0].Keyframe {
			cue := cuePoint{Time: cluster.Timecode}
			cue.Place.Track = track
			content.Cues.CuePoint, offsets = append(content.Cues.CuePoint, cue), append(offsets, offset)
		}
		encoded, err := marshal(&struct{ Cluster webm.Cluster }{cluster})
		if err != nil {
			return nil, err
		}
		offset += uint64(len(encoded))
	}
	head, err := marshal(&content)
	if err != nil {
		return nil, err
	}
	for i, offset := range offsets {
		content.Cues.CuePoint[i].Place.Position = uint64(len(head)) + offset
	}
	content.Cluster = clusters
	return marshal(&struct {
		Header  *webm.EBMLHeader `ebml:"EBML"`
		Segment segment          `ebml:"Segment"`
	}{webm.DefaultEBMLHeader, content})
}

// clusters begin at each key frame, and where a frame's time no longer fits the 16 bits that it has within one.
func (v Video) clusters() (clusters []webm.Cluster) {
	var start int64
	for i, frame := range v.Frames {
		at := frame.At.Milliseconds()
		if i == 0 || frame.Key || at-start > math.MaxInt16 {
			clusters, start = append(clusters, webm.Cluster{Timecode: uint64(at)}), at
		}
		last := &clusters[len(clusters)-1]
		last.SimpleBlock = append(last.SimpleBlock, ebml.Block{TrackNumber: track, Timecode: int16(at - start), Keyframe: frame.Key, Data: [][]byte{frame.Data}})
	}
	return clusters
}

func marshal(elements any) ([]byte, error) {
	var out bytes.Buffer
	err := ebml.Marshal(elements, &out)
	return out.Bytes(), err
}
