package trial

import (
	"testing"
	"time"
)

func TestAPlanMayOnlyLengthenTheDefaultTimeout(t *testing.T) {
	const long, short = "name: a\ntimeout: 3m\n", "name: a\ntimeout: 5s\n"
	for _, c := range []struct {
		text          string
		isDefault     bool
		shorter, want time.Duration
	}{
		{long, true, 0, 3 * time.Minute},
		{long, false, 0, 20 * time.Second},
		{long, true, time.Second, time.Second},
		{short, true, 0, 20 * time.Second},
		{"name: a\n", true, time.Hour, 20 * time.Second},
	} {
		r := Runner{Timeout: 20 * time.Second, PlansMayTakeLonger: c.isDefault}
		if got := r.limitFor(c.text, c.shorter); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
