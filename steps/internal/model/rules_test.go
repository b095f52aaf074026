package model

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

func TestUndefinedCommandsAreRefused(t *testing.T) {
	object := func(kind command.Kind, flags device.MemFlags, backing *command.Object) *command.Object {
		return &command.Object{Name: "o", Kind: kind, Extent: [3]int64{64, 1, 1}, Flags: flags, Backing: backing}
	}
	buffer := object(command.Buffer, 0, nil)
	hidden := object(command.Buffer, device.HostNoAccess, nil)
	host := object(command.Host, 0, nil)
	fine := object(command.SVM, device.SVMFineGrainBuffer, nil)
	view := &command.Object{Kind: command.Buffer, Extent: [3]int64{16, 1, 1}, Parent: buffer, Offset: 32}
	lend := func() command.Action {
		return command.Allocate{Object: object(command.Buffer, device.UseHostPtr, host)}
	}

	inOrder := &command.Queue{}
	unordered := &command.Queue{OutOfOrder: true}
	content := shadow.Of(data.Pattern{}, 16)
	fill := func(queue *command.Queue, to *command.Object, offset int64, after ...*command.Op) command.Fill {
		return command.Fill{Op: &command.Op{Queue: queue, After: after}, To: to.Stretch(offset, 16), Data: content}
	}
	transfer := func(from, to command.Place) command.Action {
		return command.Transfer{Op: &command.Op{Queue: inOrder}, From: from, To: to}
	}
	mapAt := func(of *command.Object, offset int64, access device.MapFlags) command.Map {
		mapping := &command.Object{Kind: command.Mapping, Extent: [3]int64{16, 1, 1}, Of: of.Stretch(offset, 16), Access: access}
		return command.Map{Op: &command.Op{Queue: inOrder, Blocking: true}, Mapping: mapping}
	}
	store := func(to *command.Object) command.Action { return command.Store{To: to.Stretch(0, 16), Data: content} }
	first := fill(unordered, buffer, 0)
	reading := mapAt(buffer, 0, device.MapRead)
	writing := mapAt(buffer, 0, device.MapWrite)
	unmap := command.Unmap{Op: &command.Op{Queue: inOrder}, Mapping: writing.Mapping}
	sharing := mapAt(fine, 0, device.MapWrite)
	event := command.CreateEvent{Op: &command.Op{}}
	download := transfer(buffer.Whole(), host.Whole())

	type actions = []command.Action
	for name, c := range map[string]struct {
		actions actions
		// refusal is part of the last action's error, or empty if all are allowed.
		refusal string
	}{
		"one queue in order":     {actions{fill(inOrder, buffer, 0), fill(inOrder, buffer, 8)}, ""},
		"out of order":           {actions{first, fill(unordered, buffer, 8)}, "still be in use"},
		"out of order, apart":    {actions{first, fill(unordered, buffer, 16)}, ""},
		"two queues, apart":      {actions{first, fill(inOrder, buffer, 16)}, "still be in use"},
		"wait list":              {actions{first, fill(inOrder, buffer, 0, first.Op)}, ""},
		"finish":                 {actions{first, command.Finish{Queue: unordered}, fill(inOrder, buffer, 0)}, ""},
		"host during a read":     {actions{download, store(host)}, "still be in use"},
		"release during a read":  {actions{download, command.Release{Object: host}}, "wait for that first"},
		"overlapping copy":       {actions{transfer(buffer.Stretch(0, 16), buffer.Stretch(8, 16))}, "overlap"},
		"copy between views":     {actions{transfer(buffer.Stretch(0, 16), view.Whole())}, "views of the same memory"},
		"no host access":         {actions{transfer(hidden.Whole(), host.Whole())}, "may not read"},
		"two read mappings":      {actions{reading, mapAt(buffer, 8, device.MapRead)}, ""},
		"write over read":        {actions{reading, mapAt(buffer, 8, device.MapWrite)}, "overlaps the mapping"},
		"read over write":        {actions{writing, mapAt(buffer, 8, device.MapRead)}, "overlaps the mapping"},
		"adjacent mappings":      {actions{writing, mapAt(buffer, 16, device.MapWrite)}, ""},
		"read while mapped":      {actions{reading, download}, ""},
		"fill while mapped":      {actions{reading, fill(inOrder, view, 0)}, "still mapped"},
		"fill after the unmap":   {actions{writing, unmap, fill(inOrder, buffer, 0)}, ""},
		"release while mapped":   {actions{reading, command.Release{Object: buffer}}, "still mapped"},
		"store to read mapping":  {actions{reading, store(reading.Mapping)}, "for reading only"},
		"same SVM address":       {actions{mapAt(fine, 0, device.MapRead), mapAt(fine, 0, device.MapRead)}, "same address"},
		"fine SVM, two names":    {actions{sharing, fill(inOrder, fine, 8), store(sharing.Mapping)}, "still be in use"},
		"fine SVM, other bytes":  {actions{sharing, fill(inOrder, fine, 16), store(sharing.Mapping)}, ""},
		"lent twice":             {actions{lend(), lend()}, "already backs"},
		"store to lent memory":   {actions{lend(), store(host)}, "is lent to"},
		"release of lent memory": {actions{lend(), command.Release{Object: host}}, "still lent"},
		"event set twice":        {actions{event, command.SetEvent{Op: event.Op}, command.SetEvent{Op: event.Op}}, "set already"},
		"endless wait":           {actions{event, fill(inOrder, buffer, 0, event.Op), command.Finish{Queue: inOrder}}, "for ever"},
	} {
		m := New()
		var all actions
		for _, o := range []*command.Object{buffer, hidden, host, fine, view} {
			all = append(all, command.Allocate{Object: o})
		}
		all = append(all, c.actions...)
		for i, action := range all {
			err := judgeAndApply(m, action)
			refused := i == len(all)-1 && c.refusal != ""
			if refused != (err != nil) || refused && !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("%s: %T gives %v, want %q at the end", name, action, err, c.refusal)
				break
			}
		}
	}
}

func judgeAndApply(m *Model, action command.Action) error {
	err := m.Judge(action)
	if release, ok := action.(command.Release); ok {
		err = cmp.Or(err, m.JudgeRelease(release.Object))
	}
	if err != nil {
		return err
	}
	return m.Apply(command.Command{Step: &command.Step{}, Action: action})
}

func TestMappingIndexAgreesWithAList(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	buffer := command.Scratch(command.Buffer, 4096)
	somewhere := func() command.Place { return buffer.Stretch(8*random.Int64N(400), 1<<random.IntN(8)) }
	var index mappingIndex
	var open []*command.Object
	numbers := map[*command.Object]int64{}
	for number := range int64(3000) {
		mapping := &command.Object{Of: somewhere()}
		numbers[mapping] = number
		index.add(mapping, number)
		open = append(open, mapping)
		if len(open) > 100 {
			i := random.IntN(len(open))
			index.remove(open[i], numbers[open[i]])
			open = slices.Delete(open, i, i+1)
		}
		at := somewhere()
		isEven := func(m *command.Object) bool { return numbers[m]%2 == 0 }
		var want *command.Object
		if i := slices.IndexFunc(open, func(m *command.Object) bool { return isEven(m) && m.Of.Overlaps(at) }); i >= 0 {
			want = open[i]
		}
		if got := index.oldestAt(at, isEven); got != want {
			t.Fatalf("after %d mappings, got %v, want %v", number, got, want)
		}
	}
}
