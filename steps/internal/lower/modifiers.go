package lower

import (
	"strings"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// Modifiers may stand beside any verb.
var Modifiers = []syntax.Arg{
	{Name: "label", Role: syntax.Label, Doc: "The step's name in the report."},
	{Name: "if", Role: syntax.Condition, Doc: "A condition. When it is false, nothing else in the step is evaluated."},
	{Name: "repeat", Role: syntax.Count, Doc: "Run the step this many times, each timed and checked. `i` counts from 0."},
	{Name: "queue", Role: syntax.NamesQueue, Doc: "A queue from `create-queue`. The default one is in-order, with profiling if the device has it."},
	{Name: "sync", Role: syntax.Sync, Doc: "`wait` (default): enqueue, flush, and wait for the step's own event. `blocking`: make a blocking call, with no flush or wait; for reads, writes, maps and SVM copies. `none`: enqueue and flush, but do not wait. `enqueue`: like `none`, without the flush.", Choices: syncModes},
	{Name: "id", Role: syntax.Makes, Kind: syntax.Event, Doc: "A name for the step's event."},
	{Name: "wait-for", Role: syntax.NamesEvents, Doc: "The ids in the step's wait list. A step that runs on the host waits for them first."},
	{Name: "expect", Role: syntax.Expect, Doc: "An error that the call must give, or a limit on its rate or time. See [expect](#expect).", Fields: ExpectFields},
}

func (s *Step) readModifiers(outer *timing) {
	v := s.node.verb
	s.Args = s.node.args
	if !v.Takes(syntax.Steps) {
		s.Args = s.Expand(s.Args)
	}
	isShortForm := v.Operand != nil && !s.Args.IsMapping()
	if !s.failed && v.Args != nil && !isShortForm && s.NoError(s.Args.Only(syntax.Names(v.Args)...)) {
		var missing []string
		for _, a := range v.Args {
			if a.Required && !s.Has(a.Name) {
				missing = append(missing, a.Name)
			}
		}
		if missing != nil {
			s.RefuseStep("%s needs %s", v.Name, strings.Join(missing, " and "))
		}
	}
	if label := s.Expand(s.node.written.Field("label")); label.IsNull() {
		s.Origin.Label = s.defaultLabel()
	} else {
		s.Origin.Label = s.Text(label)
	}
	s.Origin.Label = s.nesting.prefix + s.Origin.Label
	s.readTiming(outer)
	s.readExpect(s.Expand(s.node.written.Field("expect")))
}

func (s *Step) readTiming(outer *timing) {
	modifier := func(key string) plan.Value { return s.Expand(s.node.written.Field(key)) }
	s.Awaited = true
	if outer != nil {
		s.named = outer.named
		s.Awaited = outer.Awaited
		s.skipsFlush = outer.skipsFlush
	}
	if queue := modifier("queue"); !queue.IsNull() {
		s.named = s.namedQueue(queue)
	}
	if written := modifier("sync"); !written.IsNull() {
		mode := syncModes[s.Choice(written, "sync", syncModes)]
		s.Awaited = mode == "wait" || mode == "blocking"
		s.skipsFlush = mode == "enqueue"
		s.Blocking = mode == "blocking"
	}
	s.id = modifier("id")
	s.waitList = s.Events(modifier("wait-for"))
}
