package main

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/clplan/clplan/plan"
)

const (
	// progressDelay keeps the bar away from short runs.
	progressDelay = time.Second
	unitsPerJob   = 1000
)

// progress is a bar on a terminal, and nothing elsewhere.
type progress struct {
	lock    sync.Mutex
	out     io.Writer
	started time.Time
	units   []int // of each job
	done    int
	bar     *progressbar.ProgressBar
}

func newProgress(out io.Writer, jobs int) *progress {
	if !isTerminal(out) {
		return nil
	}
	return &progress{out: out, started: time.Now(), units: make([]int, jobs)}
}

// show notes that a share of a job is done. A bar that cannot be drawn is no error.
func (p *progress) show(job int, id string, fraction float64) {
	if p == nil {
		return
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	units := max(int(min(fraction, 1)*unitsPerJob), p.units[job])
	p.done += units - p.units[job]
	p.units[job] = units
	if time.Since(p.started) < progressDelay {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(len(p.units)*unitsPerJob, progressbar.OptionSetWriter(p.out), progressbar.OptionSetWidth(20),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSetPredictTime(false))
	}
	p.bar.Describe(fmt.Sprintf("%d/%d %-28.28s", job+1, len(p.units), plan.Printable(id)))
	_ = p.bar.Set(p.done)
}

func (p *progress) clear() {
	if p != nil && p.bar != nil {
		_ = p.bar.Clear()
	}
}
