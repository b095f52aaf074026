package generate

import (
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

func (o *object) isMemObject() bool { return o.kind == buffer || o.kind == image }

// anyMemObject picks a buffer or an image, for a step that leaves its bytes alone. It is nil if there is none.
func (b *builder) anyMemObject() *object {
	found := slices.DeleteFunc(slices.Clone(b.objects), func(o *object) bool { return !o.isMemObject() })
	if len(found) == 0 {
		return nil
	}
	return pick(b, found...)
}

// handle is something that OpenCL counts references to, with how the names of its queries start.
type handle struct {
	name    string
	queries []string
}

// anyHandle gives each kind of handle a fair chance, and objects a better one.
func (b *builder) anyHandle() handle {
	choices := []handle{{b.anyQueue().name, []string{"QUEUE_"}}}
	if o := b.anyMemObject(); o != nil {
		own := handle{o.name, []string{"MEM_"}}
		if o.kind == image {
			own.queries = append(own.queries, "IMAGE_")
		}
		choices = append(choices, own, own, own)
	}
	if len(b.ops) > 0 {
		event := handle{pick(b, pick(b, b.ops...), b.ops[len(b.ops)-1]).id, []string{"EVENT_"}}
		choices = append(choices, event, event)
	}
	if len(b.programs) > 0 {
		choices = append(choices, handle{pick(b, b.programs...), []string{"PROGRAM_"}})
	}
	return pick(b, choices...)
}

func (b *builder) query() { b.queryOf(b.anyHandle()) }

// queryOf needs no want, since clplan knows most answers.
func (b *builder) queryOf(h handle) {
	verb := b.Language.Verbs[slices.IndexFunc(b.Language.Verbs, func(v syntax.Verb) bool { return v.Name == "query" })]
	prefix := pick(b, h.queries...)
	names := slices.DeleteFunc(slices.Clone(syntax.Find(verb.Args, "name").Choices), func(name string) bool {
		return !strings.HasPrefix(name, prefix) || name == "QUEUE_SIZE" || name == "MEM_USES_SVM_POINTER" && !b.Device.AtLeast(2, 0)
	})
	for range b.between(1, 2) {
		b.add(edit.Map("query", edit.Map("of", edit.Text(h.name)).With("name", edit.Text(pick(b, names...)))))
	}
}

// retain takes a reference, which goes back at once, at some later release, or with the name.
func (b *builder) retain() {
	name := b.anyHandle().name
	if name == "default" {
		return
	}
	b.add(edit.Map("retain", edit.Text(name)))
	if b.chance(30) {
		b.add(edit.Map("release", edit.Text(name)))
	} else {
		b.retained = append(b.retained, name)
	}
}

// releaseHandle gives back a spare reference, a program, or the event of a command that is over.
func (b *builder) releaseHandle() {
	take := func(names *[]string) {
		at := b.IntN(len(*names))
		b.add(edit.Map("release", edit.Text((*names)[at])))
		*names = slices.Delete(*names, at, at+1)
	}
	done := slices.IndexFunc(b.ops, func(o *op) bool { return o.done })
	switch {
	case len(b.retained) > 0:
		take(&b.retained)
	case len(b.programs) > 0:
		take(&b.programs)
	case done >= 0:
		b.add(edit.Map("release", edit.Text(b.ops[done].id)))
		b.ops = slices.Delete(b.ops, done, done+1)
	}
}

// migrate moves a few objects of one kind. One that it discards is then written afresh.
func (b *builder) migrate() {
	first := b.find(true, func(o *object) bool {
		return o.isMemObject() || o.usm == "shared" || o.kind == svm && o.usm == "" && b.Device.AtLeast(2, 1)
	})
	if first == nil {
		return
	}
	names := []string{first.name}
	accesses := []access{writing(first)}
	for first.usm == "" && b.chance(30) {
		other := b.find(true, func(o *object) bool {
			isNew := !slices.ContainsFunc(accesses, func(a access) bool { return a.memory == o.memory })
			return isNew && !o.onHost() && o.usm == "" && o.isMemObject() == first.isMemObject()
		})
		if other != nil {
			names = append(names, other.name)
			accesses = append(accesses, writing(other))
		}
	}
	var flags []string
	if first.usm != "" || b.chance(50) { // older editions of the extension for USM need some flag
		flags = append(flags, "HOST")
	}
	discards := len(names) == 1 && first.hostWrites() && b.allows("write") && b.chance(20)
	if discards {
		flags = append(flags, "CONTENT_UNDEFINED")
	}
	b.enqueue("migrate", edit.Map("objects", edit.Texts(names...)).With("flags", edit.Texts(flags...)), false, accesses...)
	if discards {
		first.unchecked = nil
		b.enqueue("write", first.named("to"), true, writing(first))
	}
}
