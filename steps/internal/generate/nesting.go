package generate

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/edit"
)

// nestedVerbs end no name from outside, and leave nothing mapped, so they can be repeated or put on a thread.
var nestedVerbs = []string{
	"create-buffer", "create-image", "create-svm", "create-usm", "write", "read", "copy", "fill", "migrate", "map-write", "map-read",
	"kernel-write", "kernel-read-verify", "kernel-copy", "kernel", "verify", "query", "retain", "flush", "finish", "barrier", "marker", "timestamps",
}

// nested returns a few steps whose names end with them. They wait for their commands, and check their objects.
func (b *builder) nested(start func()) edit.Node {
	first := len(b.written)
	objects := slices.Clone(b.objects)
	queues := slices.Clone(b.queues)
	ops := slices.Clone(b.ops)
	retained := slices.Clone(b.retained)
	actions := b.actions
	b.actions = slices.DeleteFunc(slices.Clone(actions), func(a action) bool { return !slices.Contains(nestedVerbs, a.verb) })
	start()
	for range b.between(2, 5) {
		b.act(func(action) bool { return true })
	}
	b.wait(b.pending(func(o *op) bool { return !slices.Contains(ops, o) }))
	for _, o := range b.objects {
		if !slices.Contains(objects, o) {
			b.verify(o, edit.Node{})
		}
	}
	b.actions = actions
	b.objects = objects
	b.queues = queues
	b.ops = ops
	b.retained = retained
	return b.takeFrom(first)
}

// takeFrom takes the latest steps out of the plan, as a list.
func (b *builder) takeFrom(first int) edit.Node {
	var nodes []edit.Node
	for _, s := range b.written[first:] {
		nodes = append(nodes, s.node)
	}
	b.written = b.written[:first]
	return edit.List(nodes...)
}

func (b *builder) group() {
	if steps := b.nested(func() {}); !steps.IsNull() {
		b.add(edit.Map("group", steps).With("repeat", pick(b, edit.Node{}, edit.Int(b.between(2, 4)))))
	}
}

// threads gives each thread some of the plan's memory. The rest is for all of them to read.
func (b *builder) threads() {
	const everyone = 0
	count := int(b.between(2, 4))
	all := b.objects
	// A mapping, and the memory that it shows, stay out.
	free := slices.DeleteFunc(slices.Clone(all), func(o *object) bool {
		return o.empty || slices.ContainsFunc(all, func(m *object) bool { return m.kind == mapping && (m == o || m.parent.memory == o.memory) })
	})
	owners := map[*memory]int{}
	for _, o := range free {
		owners[o.memory] = 1 + b.IntN(count)
		if o.kind != svm && b.chance(30) { // OpenCL does not say that mappings of SVM are counted
			owners[o.memory] = everyone
		}
		o.isShared = owners[o.memory] == everyone
	}
	complete(b.ops)
	first := pick(b, "write", "read", "copy", "fill", "map-write", "map-read", "migrate", "create-buffer")
	var lists []edit.Node
	b.windowsAreShut = true
	for thread := 1; thread <= count; thread++ {
		b.objects = slices.DeleteFunc(slices.Clone(free), func(o *object) bool { return !o.isShared && owners[o.memory] != thread })
		if steps := b.nested(func() { b.startThread(first) }); !steps.IsNull() {
			lists = append(lists, steps)
		}
	}
	b.windowsAreShut = false
	b.objects = all
	for _, o := range all {
		o.isShared = false
	}
	if lists != nil {
		b.add(edit.Map("threads", edit.List(lists...)))
	}
}

// startThread may give the thread a queue, and gives it an object if it has none that it may write.
// All threads then use the same verb, since a race is most often between two calls of one kind.
func (b *builder) startThread(verb string) {
	if b.chance(50) {
		b.createQueue()
	}
	if b.find(true, func(*object) bool { return true }) == nil {
		b.act(func(a action) bool { return slices.Contains(objectVerbs, a.verb) })
	}
	b.act(func(a action) bool { return a.verb == verb })
}
