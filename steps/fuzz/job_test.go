package fuzz_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/fuzz"
)

// process stands in for a worker. It notes its plans, and asks crashes about each, with those that it ran before.
type process struct {
	crashes      func(number int, history []int) bool
	history, all []int
	texts        map[int]string
}

func (p *process) Run(_ context.Context, text string, _ time.Duration) (report.Case, error) {
	var number int
	_, notGenerated := fmt.Sscanf(text, "name: fuzz-1-%d", &number)
	if notGenerated == nil {
		if p.crashes(number, p.history) {
			p.Stop()
			return report.Case{Status: report.Crash}, nil
		}
		p.history = append(p.history, number)
		p.all = append(p.all, number)
		p.texts[number] = text
	}
	return report.Case{Status: report.Pass}, nil
}

func (p *process) Release(context.Context) report.Case {
	p.Stop()
	return report.Case{Status: report.Pass}
}

func (p *process) Stop() { p.history = nil }

// keeper has the groups that would be on the disk.
type keeper map[*fuzz.Group]bool

func (keeper) Working(*fuzz.Summary, string) {}
func (keeper) Passed(int)                    {}

func (k keeper) Found(g *fuzz.Group) error {
	k[g] = true
	return nil
}

func (k keeper) Merged(g *fuzz.Group) error {
	delete(k, g)
	return nil
}

func twelvePlans() *fuzz.Campaign {
	return &fuzz.Campaign{Seed: 1, Device: device.Nominal()[0], Verbs: []string{"create-buffer", "fill"}, First: 5, Last: 16}
}

func runThreeJobs(ctx context.Context, t *testing.T, crashes func(int, []int) bool) (fuzz.Summary, []*process, keeper) {
	t.Helper()
	var processes []*process
	var runners []fuzz.Runner
	for range 3 {
		p := &process{crashes: crashes, texts: map[int]string{}}
		processes = append(processes, p)
		runners = append(runners, p)
	}
	kept := keeper{}
	summary, err := twelvePlans().RunJobs(ctx, runners, kept)
	if err != nil {
		t.Fatal(err)
	}
	return summary, processes, kept
}

func TestJobsTakeTheSeedsPlansInTurn(t *testing.T) {
	summary, processes, _ := runThreeJobs(t.Context(), t, func(int, []int) bool { return false })
	if summary.Passed != 12 {
		t.Errorf("%d plans passed", summary.Passed)
	}
	for i, p := range processes {
		if !slices.Equal(p.all, []int{5 + i, 8 + i, 11 + i, 14 + i}) {
			t.Errorf("job %d ran %v", i, p.all)
		}
		for number, text := range p.texts {
			want, _ := twelvePlans().Plan(number) // the campaign has run
			if text != want {
				t.Errorf("plan %d was\n%s\nand not\n%s", number, text, want)
			}
		}
	}
}

func TestOldDamageNamesItsOwnJobsPlans(t *testing.T) {
	summary, _, kept := runThreeJobs(t.Context(), t, func(number int, history []int) bool {
		return number == 12 && slices.Contains(history, 6)
	})
	if len(summary.Groups) != 1 || len(kept) != 0 || summary.Passed != 11 {
		t.Fatalf("%+v, with %d saved", summary, len(kept))
	}
	g := summary.Groups[0]
	if g.Number != 12 || !strings.HasSuffix(g.Doubt, "since plan 6. That process ran one plan in every 3.") {
		t.Errorf("plan %d: %s", g.Number, g.Doubt)
	}
}

// Plan 7 crashes while plan 5 is still running, so it is waiting for its turn when the interrupt comes.
func TestInterruptKeepsAFailureThatWaits(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	summary, _, kept := runThreeJobs(ctx, t, func(number int, _ []int) bool {
		switch number {
		case 5:
			<-ctx.Done()
		case 7:
			interrupt()
		}
		return number == 7
	})
	if len(summary.Groups) != 1 || summary.Groups[0].Number != 7 || !kept[summary.Groups[0]] {
		t.Errorf("%+v, with %d saved", summary, len(kept))
	}
}
