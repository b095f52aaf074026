package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/clplan/clplan/plan"
)

const (
	// progressDelay keeps the bar away from short runs.
	progressDelay = time.Second
	unitsPerJob   = 1000
	barWidth      = 20
)

// progress is a bar on a terminal, and nothing elsewhere.
type progress struct {
	lock    sync.Mutex
	line    statusLine
	started time.Time
	units   []int // of each job
	done    int
}

func newProgress(out io.Writer, jobs int) *progress {
	if !isTerminal(out) {
		return nil
	}
	return &progress{line: statusLine{out: out}, started: time.Now(), units: make([]int, jobs)}
}

// show notes that a share of a job is done.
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
	percent := 100 * p.done / (len(p.units) * unitsPerJob)
	bar := strings.Repeat("#", percent*barWidth/100)
	p.line.show(fmt.Sprintf("%3d%% |%-*s| %d/%d %s", percent, barWidth, bar, job+1, len(p.units), plan.Printable(id)))
}

func (p *progress) clear() {
	if p != nil {
		p.line.clear()
	}
}
