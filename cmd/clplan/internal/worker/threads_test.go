package worker

import (
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps"
)

// stateOfThreads has a thread in each of the calls, or after a call where the name is empty.
func stateOfThreads(calls ...string) *sharedState {
	state := &sharedState{}
	state.onStep(steps.Activity{Label: "threads"})
	state.onCall("clFlush")
	state.onCall("")
	var entered sync.WaitGroup
	entered.Add(len(calls))
	for i, call := range calls {
		go func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			state.onStep(steps.Activity{Thread: i + 1, Label: "step with " + call, Pos: plan.Pos{Line: 10 + i}})
			if call != "" {
				state.onCall(call)
			}
			entered.Done()
			entered.Wait()
		}()
	}
	entered.Wait()
	return state
}

func TestWhichThreadIsBlamedForACrash(t *testing.T) {
	two := stateOfThreads("clFinish", "", "clBuildProgram")
	for _, c := range []struct {
		state             *sharedState
		dump, label, says string
	}{
		{two, "PC=0x1\n\n" + two.threads[2].goroutine.String() + "[syscall]:\n", "step with clBuildProgram", "died in clBuildProgram (SIGABRT); meanwhile thread 1 was in clFinish (line 10)"},
		{two, "", "threads", "threads ran (SIGABRT); meanwhile thread 1 was in clFinish (line 10), thread 3 was in clBuildProgram (line 12)"},
		{stateOfThreads("", "clFinish"), "", "step with clFinish", "died in clFinish (SIGABRT)"},
	} {
		got := postMortem{state: c.state, dump: c.dump, exitStatus: "exit status 2", signal: "SIGABRT"}.crash().finding
		if got.Label != c.label || !strings.HasSuffix(got.Message, c.says) {
			t.Errorf("got %+v, want %s: %s", got, c.label, c.says)
		}
	}
}

func TestAHangIsSeenWhileAnotherThreadGoesOn(t *testing.T) {
	state := stateOfThreads("clFlush", "clFinish")
	watch := newHangWatch(state)
	var hung *marker
	for range time.Second/pollInterval + 1 {
		if hung != nil {
			t.Fatal("a hang before the timeout")
		}
		state.threads[0].callStartsAndEnds.Add(2)
		hung = watch.poll(callLimits{usual: time.Second}, func() bool { return false })
	}
	if hung != &state.threads[1].marker {
		t.Error("the second thread's hang was not seen")
	}
}
