package command

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
)

var directions = map[string][2]int32{"up": {0, -1}, "down": {0, 1}, "left": {-1, 0}, "right": {1, 0}}

// Scroll moves a pane, or with none the page. Direction is "up", "down", "left" or "right".
type Scroll struct {
	Pane      *wire.Target
	Direction string
	Pixels    int
}

func parseScroll(in *argv.Line) (Command, error) {
	direction, distance := cmp.Or(in.Arg(0), "down"), in.Arg(1)
	if len(in.Args) == 1 && strings.ContainsAny(direction, "0123456789") {
		direction, distance = "down", direction
	}
	if err := argv.OneOf("The direction", direction, "up", "down", "left", "right"); err != nil {
		return nil, err
	}
	pixels, err := argv.WholeNumber("The distance", strings.TrimSuffix(cmp.Or(distance, strconv.Itoa(defaultScroll)), "px"), 1, maxPixels)
	if err != nil {
		return nil, err
	}
	pane, err := in.Target("selector")
	return Scroll{pane, direction, pixels}, err
}

func (s Scroll) Run(ctx context.Context, c *Call) (Result, error) {
	if err := argv.InRange("The distance", s.Pixels, 1, maxPixels); err != nil {
		return nil, err
	}
	unit := directions[s.Direction]
	step := &wire.ScrollStep{Target: s.Pane, X: unit[0] * int32(s.Pixels), Y: unit[1] * int32(s.Pixels)}
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Scroll{Scroll: step}})
	return scrolled{s.Direction, acted.GetScroll()}, err
}

type scrolled struct {
	direction string
	at        *wire.ScrollPosition
}

func (s scrolled) Output() *Output {
	moved, position, end := s.at.GetMoved(), s.at.GetPosition(), s.at.GetEnd()
	text := fmt.Sprintf("✓ Scrolled %s to %d of %d", s.direction, position, end)
	if !moved {
		text = fmt.Sprintf("⚠ Nothing moved: at %d of %d, it scrolls no further %s", position, end, s.direction)
	}
	return &Output{Text: text, Data: object{"scrolled": moved, "position": position, "end": end}}
}
