package chart

import "slices"

// Bar is a stretch of work in a lane, in nanoseconds.
type Bar struct {
	Lane, Label string
	Start, End  float64
}

// Timeline draws the bars of each lane on a line of their own.
func Timeline(bars []Bar, whole float64, showTime func(float64) string) Figure {
	const left, laneHeight, letterWidth Pixels = 130, 34, 7
	var lanes []string
	for _, b := range bars {
		whole = max(whole, b.End)
		lanes = append(lanes, b.Lane)
	}
	lanes = slices.Compact(slices.Sorted(slices.Values(lanes)))
	bottom := laneHeight*Pixels(len(lanes)) + 4
	f := Figure{Width: width, Height: bottom + 24}
	x := scale{0, max(whole, 1), left, width - 30, false}
	step := roundStep(x.high, 8)
	for i := 0.0; i*step <= x.high; i++ {
		f.verticalLine(x.at(i*step), 0, bottom, showTime(i*step))
	}
	for i, lane := range lanes {
		f.Texts = append(f.Texts, Text{left - 10, laneHeight*Pixels(i) + 23, "end", shorten(lane, 18)})
	}
	for _, b := range bars {
		lane := slices.Index(lanes, b.Lane)
		box := Box{x.at(b.Start), laneHeight*Pixels(lane) + 6, max(x.at(b.End)-x.at(b.Start), 2), laneHeight - 8, colour(lane) + " bar", b.Label}
		f.Boxes = append(f.Boxes, box)
		if letters := int((box.Width - 10) / letterWidth); letters >= 6 {
			f.Texts = append(f.Texts, Text{box.X + 6, box.Y + 17, "inside", shorten(b.Label, letters)})
		}
	}
	return f
}
