// Package chart lays out figures as plain shapes, for a template to write as SVG.
package chart

import (
	"fmt"
	"math"
	"strconv"
)

// Figure is a drawing. The Class of a shape names its style.
type Figure struct {
	Title, Caption string
	Width, Height  Pixels
	Legend         []Key
	Boxes          []Box
	Lines          []Line
	Dots           []Dot
	Texts          []Text
}

// Pixels prints with one decimal.
type Pixels float64

func (p Pixels) String() string { return strconv.FormatFloat(float64(p), 'f', 1, 64) }

// The shapes. A Tip shows under the pointer.
type (
	Key struct{ Class, Name string }
	Box struct {
		X, Y, Width, Height Pixels
		Class, Tip          string
	}
	Line struct {
		X1, Y1, X2, Y2 Pixels
		Class          string
	}
	Dot struct {
		X, Y, Radius Pixels
		Class, Tip   string
	}
	Text struct {
		X, Y           Pixels
		Class, Content string
	}
)

const width Pixels = 900

// colours is the number of colours in the page's style sheet.
const colours = 8

func colour(index int) string { return fmt.Sprint("c", index%colours) }

// scale places values between two edges.
type scale struct {
	low, high float64
	from, to  Pixels
	log       bool
}

func (s scale) at(value float64) Pixels {
	if s.log {
		return scale{math.Log(s.low), math.Log(s.high), s.from, s.to, false}.at(math.Log(max(value, s.low)))
	}
	if s.high <= s.low {
		return s.from
	}
	return s.from + (s.to-s.from)*Pixels((value-s.low)/(s.high-s.low))
}

// roundStep is 1, 2 or 5 times a power of ten, and cuts a span into at most so many parts.
func roundStep(span, parts float64) float64 {
	step := math.Pow(10, math.Floor(math.Log10(span/parts)))
	for _, factor := range []float64{1, 2, 5} {
		if span/(step*factor) <= parts {
			return step * factor
		}
	}
	return step * 10
}

// verticalLine draws a line of the grid with its label below.
func (f *Figure) verticalLine(x, top, bottom Pixels, label string) {
	f.Lines = append(f.Lines, Line{x, top, x, bottom, "grid"})
	f.Texts = append(f.Texts, Text{x, bottom + 16, "middle", label})
}

// shorten keeps both ends of a label that would not fit.
func shorten(label string, limit int) string {
	runes := []rune(label)
	if len(runes) <= limit {
		return label
	}
	return string(runes[:limit/2]) + "…" + string(runes[len(runes)-(limit-1)/2:])
}
