package report

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"
)

// quantile interpolates between the two nearest samples.
func quantile(samples []int64, q float64) float64 {
	if len(samples) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(samples))
	whole, fraction := math.Modf(q * float64(len(sorted)-1))
	low := int(whole)
	return float64(sorted[low])*(1-fraction) + float64(sorted[min(low+1, len(sorted)-1)])*fraction
}

func median(samples []int64) float64 { return quantile(samples, 0.5) }

// spread is the interquartile range as a share of the median.
func spread(samples []int64) string {
	if len(samples) < 3 || median(samples) == 0 {
		return none
	}
	percent := 100 * (quantile(samples, 0.75) - quantile(samples, 0.25)) / median(samples)
	if percent > 999 {
		return ">999%"
	}
	return fmt.Sprintf("%.0f%%", percent)
}

// medianError estimates how far the true median may lie from that of the samples: the notch of a box plot.
func medianError(samples []int64) float64 {
	return 1.57 * (quantile(samples, 0.75) - quantile(samples, 0.25)) / math.Sqrt(float64(max(len(samples), 1)))
}

const (
	noisyShare = 0.15
	noiseNote  = "~ The samples spread so widely that the median may be off by over 15%; more --loops may help."
)

func isNoisy(samples []int64) bool {
	return len(samples) >= 3 && medianError(samples) > noisyShare*median(samples)
}

// noiseMark goes before a figure that comes from the median of the samples.
func noiseMark(samples []int64) string { return textIf(isNoisy(samples), "~") }

func markedMedian(samples []int64) string { return noiseMark(samples) + showMedian(samples) }

// rankTestP is the p-value of a rank test of whether two sets of times differ, after the first is scaled.
func rankTestP(a []int64, scale float64, b []int64) float64 {
	sample := func(times []int64, scale float64) *benchmath.Sample {
		values := mapSlice(times, func(ns int64) float64 { return float64(ns) * scale })
		return benchmath.NewSample(values, &benchmath.DefaultThresholds)
	}
	return benchmath.AssumeNothing.Compare(sample(a, scale), sample(b, 1)).P
}
