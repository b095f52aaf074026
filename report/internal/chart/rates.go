package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Series is a line of rates.
type Series struct {
	Name string
	// Colour is any index, the same for a name in every chart.
	Colour int
	Points []Point
}

// Point is a rate at a size. Low and High are those of its quartiles.
type Point struct {
	Bytes           int64
	Rate, Low, High float64
	Tip             string
}

// Rates draws rate, from zero, against the logarithm of size.
func Rates(series []Series, showBytes func(int64) string) Figure {
	const top, bottom, left, labelWidth Pixels = 24, 290, 56, 58
	f := Figure{Width: width, Height: bottom + 26}
	var sizes []int64
	highest := 0.0
	for _, s := range series {
		for _, p := range s.Points {
			sizes = append(sizes, p.Bytes)
			highest = max(highest, min(p.High, 2*p.Rate))
		}
	}
	slices.Sort(sizes)
	step := roundStep(highest, 6)
	steps := math.Ceil(highest / step)
	x := scale{float64(sizes[0]), float64(sizes[len(sizes)-1]), left + 20, width - 36, true}
	y := scale{0, steps * step, bottom, top, false}
	f.Texts = append(f.Texts, Text{left - 8, top - 12, "end", "GB/s"})
	for i := 0.0; i <= steps; i++ {
		f.Lines = append(f.Lines, Line{left, y.at(i * step), width - 16, y.at(i * step), "grid"})
		f.Texts = append(f.Texts, Text{left - 8, y.at(i*step) + 4, "end", fmt.Sprintf("%.6g", i*step)})
	}
	var labelled Pixels
	for _, size := range sizes {
		if at := x.at(float64(size)); at-labelled >= labelWidth {
			f.verticalLine(at, top, bottom, showBytes(size))
			labelled = at
		}
	}
	for _, s := range slices.SortedFunc(slices.Values(series), func(a, b Series) int { return a.Colour - b.Colour }) {
		class := colour(s.Colour)
		if s.Colour >= colours {
			class += " dashed"
		}
		f.Legend = append(f.Legend, Key{class, s.Name})
		points := slices.SortedStableFunc(slices.Values(s.Points), func(a, b Point) int { return cmp.Compare(a.Bytes, b.Bytes) })
		for k, p := range points {
			at := x.at(float64(p.Bytes))
			f.Lines = append(f.Lines, Line{at, y.at(p.Low), at, y.at(min(p.High, y.high)), class + " range"})
			f.Dots = append(f.Dots, Dot{at, y.at(p.Rate), 4, class, p.Tip})
			if k > 0 {
				f.Lines = append(f.Lines, Line{x.at(float64(points[k-1].Bytes)), y.at(points[k-1].Rate), at, y.at(p.Rate), class})
			}
		}
	}
	return f
}
