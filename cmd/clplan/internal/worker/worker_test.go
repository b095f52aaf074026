package worker

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps"
)

const (
	faultInC  = "SIGSEGV: segmentation violation\nPC=0x7f3a m=0 sigcode=1 addr=0x8\nsignal arrived during cgo execution\n\ngoroutine 1 gp=0x1 m=0 [syscall]:\n"
	faultInGo = "unexpected fault address 0x7f00\nfatal error: fault\n[signal SIGBUS: bus error code=0x2 addr=0x7f00 pc=0x4a]\n\ngoroutine 1 [running]:\n"
	ownPanic  = "panic: index out of range\n\ngoroutine 1 [running]:\nmain.main()\n"
	noThreads = "runtime/cgo: pthread_create failed\nSIGABRT: abort\nPC=0x7f3a m=0 sigcode=0\n"
)

func TestOnlyTheDriversWordsReachStderr(t *testing.T) {
	for _, dump := range []string{"", faultInC, faultInGo} {
		for _, words := range []string{"", "oops\n", "no newline", "fatal error: no such file\n1 error\n", "panic: in C\n" + strings.Repeat("more\n", 20)} {
			// Go writes its dump in small pieces.
			for _, piece := range []int{1, 7, 1000} {
				var out strings.Builder
				filter := stderrFilter{out: &out}
				for rest := words + dump; rest != ""; rest = rest[min(piece, len(rest)):] {
					_, _ = filter.Write([]byte(rest[:min(piece, len(rest))]))
				}
				printed, dumped := filter.finish()
				if out.String() != words || printed != strings.TrimSpace(words) || dumped != strings.TrimSpace(dump) {
					t.Errorf("%q: passed on %q, kept %q and the dump %q", words+dump, &out, printed, dumped)
				}
			}
		}
	}
}

func stateInCall(activity steps.Activity) *sharedState {
	state := &sharedState{}
	state.onStep(activity)
	state.onCall("clFinish")
	return state
}

func TestWhoIsBlamedForAnExit(t *testing.T) {
	for _, c := range []struct {
		stderr, signal string
		kind           report.Kind
		says           string
	}{
		{faultInC, "", report.KindCrash, "died in clFinish (SIGSEGV)"},
		{faultInGo, "", report.KindCrash, "(SIGBUS)"},
		{"", "SIGABRT", report.KindCrash, "(SIGABRT)"},
		{"panic: says the driver\n", "", report.KindCrash, "(exit status 2)"},
		{"", "SIGKILL", report.KindInternal, "lack of memory"},
		{"", "SIGXCPU", report.KindInternal, "from outside (SIGXCPU)"},
		{"SIGQUIT: quit\nPC=0x40 m=0 sigcode=0\n", "", report.KindInternal, "from outside (SIGQUIT)"},
		{ownPanic, "", report.KindInternal, "clplan's worker failed"},
		{noThreads, "", report.KindInternal, "clplan's worker failed"},
	} {
		filter := stderrFilter{out: &strings.Builder{}}
		_, _ = filter.Write([]byte(c.stderr))
		evidence := postMortem{state: stateInCall(steps.Activity{Unclear: "either way"}), exitStatus: "exit status 2", signal: c.signal}
		evidence.printed, evidence.dump = filter.finish()
		got := evidence.crash().finding
		if got.Kind != c.kind || !strings.Contains(got.Message, c.says) || (got.Unclear != "") != (c.kind == report.KindCrash) {
			t.Errorf("%q, %s: %+v", c.stderr, c.signal, got)
		}
	}
}

func TestHangBehindAUserEventIsAStall(t *testing.T) {
	for gated, want := range map[bool]report.Kind{false: report.KindTimeout, true: report.KindStall} {
		got := postMortem{state: stateInCall(steps.Activity{Gated: gated, Unclear: "either way"})}.hang(time.Second).finding
		if got.Kind != want || got.Call != "clFinish" || got.Unclear != "either way" {
			t.Errorf("%+v, want the kind %s", got, want)
		}
	}
}

func TestInterruptIsNoFinding(t *testing.T) {
	clean := report.Case{Status: report.Pass}
	Blame(&clean, interruption(), "")
	failed := report.Case{Status: report.Pass, Findings: []report.Finding{{Kind: report.KindWrongData}}}
	Blame(&failed, interruption(), "")
	if clean.Status != "" || clean.Findings != nil || failed.Status != report.Fail || len(failed.Findings) != 1 {
		t.Errorf("%+v\n%+v", clean, failed)
	}
}

func TestJournalAndRowLogRebuildTheCase(t *testing.T) {
	// A worker may die between saving the journal and clearing the log.
	for _, cleared := range []bool{true, false} {
		folder := t.TempDir()
		journal, err := openJournal(folder)
		if err != nil {
			t.Fatal(err)
		}
		log := &rowLog{}
		var live report.Case
		sample := func(index int, ns int64) {
			if index == len(live.Rows) {
				live.Rows = append(live.Rows, report.Row{Step: index + 1, Section: "steps", Verb: "copy", Label: "A", Call: "f", Bytes: 8, Caveat: "c"})
				log.add(&live, false, index)
			}
			row := &live.Rows[index]
			row.HostNS = append(row.HostNS, ns)
			row.DeviceNS = append(row.DeviceNS, ns/2)
			row.Overlap = append(row.Overlap, report.OverlapSample{HiddenNS: ns})
			log.add(&live, false, index)
		}
		sample(0, 100)
		live.Findings = []report.Finding{{Kind: report.KindBudget}}
		err = journal.save(&live)
		if err != nil {
			t.Fatal(err)
		}
		if cleared {
			log.clear()
		}
		live.Rows[0].NoRate = "queued"
		sample(0, 200)
		sample(1, 300)
		live.Untimed = []report.Row{{Call: "g", HostNS: []int64{}}}
		log.add(&live, true, 0)
		live.Checks++
		live.Untimed[0].Checks++
		log.add(&live, true, 0)

		var rebuilt report.Case
		replayJournal(folder, &rebuilt)
		log.replay(&rebuilt)
		if !reflect.DeepEqual(rebuilt, live) {
			got, _ := json.Marshal(rebuilt)
			want, _ := json.Marshal(live)
			t.Errorf("got  %s\nwant %s", got, want)
		}
		_ = journal.file.Close()
	}
}

func TestRowLogFillsUpWithoutAllocating(t *testing.T) {
	const samples = 100_000
	log := &rowLog{}
	live := report.Case{Rows: []report.Row{{HostNS: make([]int64, 0, samples+1)}}}
	log.add(&live, false, 0)
	allocations := testing.AllocsPerRun(samples, func() {
		live.Rows[0].HostNS = append(live.Rows[0].HostNS, 12345)
		log.add(&live, false, 0)
	})
	var rebuilt report.Case
	log.replay(&rebuilt)
	kept := len(rebuilt.Rows[0].HostNS)
	if allocations != 0 || !log.full || kept < 50_000 {
		t.Errorf("%v allocations for each sample, and %d samples kept", allocations, kept)
	}
}
