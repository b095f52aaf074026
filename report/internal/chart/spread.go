package chart

import "fmt"

// Strip is the samples of one row, in nanoseconds and sorted.
type Strip struct {
	Name, Figure   string
	Samples        []int64
	Q1, Median, Q3 float64
}

// Spread draws each strip against its own median, so that a call of microseconds shows as well as one of seconds.
func Spread(strips []Strip) Figure {
	const left, stripHeight Pixels = 330, 22
	const maxDots = 200
	bottom := stripHeight*Pixels(len(strips)) + 4
	f := Figure{Width: width, Height: bottom + 24}
	x := scale{0.25, 4, left + 10, width - 100, true}
	for factor := x.low; factor <= x.high; factor *= 2 {
		label := fmt.Sprintf("%g×", factor)
		if factor == 1 {
			label = "median"
		}
		f.verticalLine(x.at(factor), 0, bottom, label)
	}
	for i, s := range strips {
		middle := stripHeight*Pixels(i) + 13
		at := func(ns float64) Pixels { return x.at(min(ns/s.Median, x.high)) }
		f.Texts = append(f.Texts, Text{left - 8, middle + 4, "end", shorten(s.Name, 48)}, Text{width - 8, middle + 4, "end", s.Figure})
		f.Boxes = append(f.Boxes, Box{at(s.Q1), middle - 8, max(at(s.Q3)-at(s.Q1), 1), 16, "c0 faint", s.Name})
		dots := min(len(s.Samples), maxDots)
		for k := range dots {
			// Sorted samples are thinned evenly, which keeps both ends.
			ns := float64(s.Samples[k*(len(s.Samples)-1)/max(dots-1, 1)])
			class := "c0 sample"
			if ns > x.high*s.Median || ns < x.low*s.Median {
				class = "wrong sample"
			}
			f.Dots = append(f.Dots, Dot{X: at(ns), Y: middle + Pixels(k*3%5-2)*2, Radius: 2.2, Class: class})
		}
	}
	return f
}
