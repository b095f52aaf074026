package report

import (
	"fmt"
	"math"
	"strconv"
)

const none = "-"

// threeDigits rounds to three significant digits, but never rounds a whole part.
func threeDigits(n float64) string {
	decimals := 0
	for limit := 99.95; n < limit && decimals < 2; limit /= 10 {
		decimals++
	}
	return strconv.FormatFloat(n, 'f', decimals, 64)
}

func showRate(rate float64) string {
	switch {
	case rate == 0:
		return none
	case rate < 0.01:
		return "<0.01"
	}
	return threeDigits(rate)
}

// showSmallRate keeps two digits of any rate, since rivals must be told apart.
func showSmallRate(rate float64) string {
	if rate < 0.1 && rate >= 1e-4 {
		return fmt.Sprintf("%#.2g", rate)
	}
	return showRate(rate)
}

func showTime(ns float64) string {
	if ns < 999.5 {
		return fmt.Sprintf("%.0f ns", ns)
	}
	for _, unit := range []string{"us", "ms"} {
		ns /= 1000
		if ns < 999.5 {
			return threeDigits(ns) + " " + unit
		}
	}
	return threeDigits(ns/1000) + " s"
}

func showMedian(samples []int64) string {
	if len(samples) == 0 {
		return none
	}
	return showTime(median(samples))
}

func showBytes(n int64) string {
	if n == 0 {
		return none
	}
	size := float64(n)
	units := []string{"B", "KiB", "MiB", "GiB", "TiB"}
	for ; size >= 1024 && len(units) > 1; units = units[1:] {
		size /= 1024
	}
	if size == math.Trunc(size) {
		return fmt.Sprintf("%.0f %s", size, units[0])
	}
	return threeDigits(size) + " " + units[0]
}

func showSize(bytes int64) string {
	if bytes == 0 {
		return "no bytes"
	}
	return showBytes(bytes)
}

func plural(n int, noun string) string {
	return fmt.Sprintf("%d %s%s", n, noun, textIf(n != 1, "s"))
}

// textIf is the text if the condition holds, and otherwise empty.
func textIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
