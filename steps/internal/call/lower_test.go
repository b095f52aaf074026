package call

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// listing words the instructions that some commands come to. driver, if given, sees each list as it is carried out.
func listing(t *testing.T, driver func([]Instruction), commands ...command.Command) string {
	t.Helper()
	var words []string
	l := NewLowerer([]device.Info{device.Nominal()[0]}, func(list []Instruction) error {
		for _, next := range list {
			words = append(words, map[Condition]string{Attempted: "try:", IfAccepted: "undo:"}[next.When]+word(next.Action))
		}
		if driver != nil {
			driver(list)
		}
		return nil
	})
	if err := l.Lower(commands); err != nil {
		t.Fatal(err)
	}
	if err := l.End(); err != nil {
		t.Fatal(err)
	}
	return strings.Join(words, " ")
}

func word(action Action) string {
	switch a := action.(type) {
	case Invoke:
		return a.Function
	case Enqueue:
		return a.Function
	case Await:
		return "own-" + a.Function
	}
	return strings.TrimPrefix(fmt.Sprintf("%T", action), "call.")
}

func do(action command.Action) command.Command {
	return command.Command{Step: &command.Step{}, Action: action}
}

func named(name string, kind command.Kind, size int64) *command.Object {
	object := command.Scratch(kind, size)
	object.Name = name
	return object
}

func mustBe(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestUploadGoesInBandsThroughOneScratch(t *testing.T) {
	queue := &command.Queue{}
	buffer := named("b", command.Buffer, command.BandSize+100)
	store := do(command.Store{To: buffer.Whole(), Data: shadow.Of(data.Pattern{}, buffer.Size()), Queue: queue})
	var last Call
	got := listing(t, func(list []Instruction) {
		for _, next := range list {
			if a, ok := next.Action.(Await); ok {
				last = a.Call
			}
		}
	}, do(command.CreateQueue{Queue: queue}), do(command.Allocate{Object: buffer}), store, store)
	const band = " Band Store own-clEnqueueWriteBuffer"
	mustBe(t, got, "clCreateCommandQueue clCreateBuffer AllocateHost"+strings.Repeat(band, 4)+" FreeHost")
	// The short band lies against the guard.
	if last.Args[3] != Number(command.BandSize) || last.Args[4] != Number(100) || last.Args[5].(Address).Offset != command.BandSize-100 {
		t.Errorf("the last band is %v", last.Args)
	}
}

func TestOwnReleaseWaitsForUserEvents(t *testing.T) {
	buffer := named("b", command.Buffer, 8)
	event := &command.Op{}
	mustBe(t, listing(t, nil, do(command.Allocate{Object: buffer}), do(command.CreateEvent{Op: event}), do(command.Release{Object: buffer}), do(command.SetEvent{Op: event})),
		"clCreateBuffer clCreateUserEvent clSetUserEventStatus clReleaseMemObject")
}

func TestCallThatIsToBeRefusedIsUndone(t *testing.T) {
	create := do(command.Allocate{Object: named("b", command.Buffer, 0)})
	create.Attempt = &command.Attempt{Codes: []int32{-61}, Invalid: true}
	mustBe(t, listing(t, nil, create), "try:clCreateBuffer Expect undo:clReleaseMemObject")
}

func TestDriverDecidesWhereBothOutcomesAreAllowed(t *testing.T) {
	for accepted, want := range map[bool]string{true: "try:clCreateBuffer Expect", false: "try:clCreateBuffer Expect undo:clReleaseMemObject"} {
		create := do(command.Allocate{Object: named("b", command.Buffer, 8)})
		create.Attempt = &command.Attempt{Codes: []int32{0, -4}, Accepted: true}
		mustBe(t, listing(t, func([]Instruction) { create.Attempt.Accepted = accepted }, create), want)
	}
}

func TestOnlyAnotherQueueWaitsForABlockingWrite(t *testing.T) {
	first := &command.Queue{}
	second := &command.Queue{}
	host := named("h", command.Host, 8)
	buffer := named("b", command.Buffer, 8)
	write := command.Transfer{Op: &command.Op{Queue: first, Awaited: true, Blocking: true}, From: host.Whole(), To: buffer.Whole()}
	got := listing(t, nil, do(command.CreateQueue{Queue: first}), do(command.CreateQueue{Queue: second}),
		do(command.Allocate{Object: host}), do(command.Allocate{Object: buffer}), do(write),
		do(command.Barrier{Op: &command.Op{Queue: first}}), do(command.Barrier{Op: &command.Op{Queue: second}}))
	_, got, _ = strings.Cut(got, "clCreateBuffer ")
	mustBe(t, got, "clEnqueueWriteBuffer NoteLag clEnqueueBarrierWithWaitList CatchUp clEnqueueBarrierWithWaitList")
}

func TestSlotsAreTheLowestFree(t *testing.T) {
	l := NewLowerer(nil, nil)
	var handles []*Handle
	for range 4 {
		handles = append(handles, l.newHandle(Event, ""))
	}
	l.dropHandle(handles[1])
	l.dropHandle(handles[3])
	l.dropHandle(handles[0])
	var got []int
	for range 4 {
		got = append(got, l.newHandle(Event, "").Slot)
	}
	if !slices.Equal(got, []int{0, 1, 3, 4}) {
		t.Errorf("got the slots %v", got)
	}
}

func TestRawFlagsKeepEveryBit(t *testing.T) {
	got := memFlags(device.ReadOnly | device.ImmutableEXT | 1<<40)
	if got.Value != 4|64|1<<40 || !strings.HasPrefix(got.Name, "CL_MEM_READ_ONLY | 0x40 /*") || !strings.HasSuffix(got.Name, "| 0x10000000000") {
		t.Errorf("got %+v", got)
	}
}
