package driver

import "testing"

func TestSteadyGrowth(t *testing.T) {
	for _, c := range []struct {
		name    string
		samples []int64
		want    int64
	}{
		{"level", []int64{5, 5, 5, 5, 5, 5, 5, 5, 5}, 0},
		{"a leak", []int64{0, 10, 20, 30, 40, 50, 60, 70, 80}, 80},
		{"a leak in the fewest samples", []int64{0, 10, 20, 30, 40, 50, 60, 70}, 70},
		{"a leak in every other loop", []int64{0, 0, 20, 20, 40, 40, 60, 60, 80}, 80},
		{"a leak that starts late", []int64{0, 0, 0, 10, 20, 30, 40, 50, 60}, 60},
		{"a step up", []int64{0, 0, 0, 0, 0, 900, 900, 900, 900}, 0},
		{"two steps up", []int64{0, 0, 0, 400, 400, 400, 400, 900, 900}, 0},
		{"a step up on a small leak", []int64{0, 1, 2, 3, 4, 905, 906, 907, 908}, 8},
		{"a cache that fills", []int64{0, 100, 200, 300, 400, 500, 500, 500, 500}, 0},
		{"memory that is given back", []int64{0, 90, 10, 0, 50, 90, 70, 0, 90}, 0},
	} {
		if got := steadyGrowth(c.samples); got != c.want {
			t.Errorf("%s: %d, want %d", c.name, got, c.want)
		}
	}
}
