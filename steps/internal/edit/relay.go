package edit

import (
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// Where an object's flags keep the host out, a verify and the first data go through a relay: a buffer of clplan's own,
// with a copy that no step shows.

// ChecksThroughRelay reports whether a step is such a verify.
func (p Plan) ChecksThroughRelay(s Step) bool {
	return s.Verb.Basic && s.IsCheck() && p.hasFlag(s.Get(syntax.Reads).Text, "HOST_NO_ACCESS", "HOST_WRITE_ONLY")
}

// UploadsThroughRelay reports whether a step creates an object with such first data.
func (p Plan) UploadsThroughRelay(s Step) bool {
	flags := s.Values(syntax.Flags)
	isInHostMemory := !s.Has(syntax.Backing) && (slices.Contains(flags, "USE_HOST_PTR") || slices.Contains(flags, "COPY_HOST_PTR"))
	return s.Has(syntax.Data) && !isInHostMemory && p.hasFlag(s.Made().Value.Text, "HOST_NO_ACCESS", "HOST_READ_ONLY")
}

// ProvesThroughRelay reports whether prove-writes adds such a check or such data to a step.
func (p Plan) ProvesThroughRelay(s Step) bool {
	return p.Head.Has("prove-writes") && p.hasFlag(s.Get(syntax.Writes).Text, "HOST_NO_ACCESS", "HOST_READ_ONLY", "HOST_WRITE_ONLY")
}

// WithProofsStated has steps do what prove-writes does: other data goes before each write, and a check of its place after it.
func (p Plan) WithProofsStated() Plan {
	if !p.Head.Has("prove-writes") {
		return p
	}
	p.Head = p.Head.With("prove-writes", Node{})
	for _, s := range p.All() {
		object := s.Get(syntax.Writes)
		if object.IsNull() {
			continue
		}
		before := []Step{p.NewStep(s.Section, Map("write", Map("to", object)))}
		if p.hasFlag(object.Text, "HOST_NO_ACCESS", "HOST_READ_ONLY") {
			before = p.copyIn(s.Section, object, Pattern)
		}
		place := Map("object", object)
		for _, key := range []string{"origin", "region", "offset", "size"} {
			place = place.With(key, s.Arg(key))
			if own := s.Arg("to-" + key); !own.IsNull() {
				place = place.With(key, own)
			}
		}
		check := p.NewStep(s.Section, Map("verify", place))
		p = p.Replace(s.ID, append(before, s, check)...)
	}
	return p
}

// lineage lists the step that makes an object, and then those that make what it lies in.
func (p Plan) lineage(name string) (makers []Step) {
	for name != "" {
		maker, found := p.Maker(name)
		if !found || slices.Contains(IDs(makers), maker.ID) {
			break
		}
		makers = append(makers, maker)
		name = maker.Get(syntax.Parent).Text
	}
	return makers
}

// hasFlag reports whether an object has one of the flags, or inherits it.
func (p Plan) hasFlag(name string, flags ...string) bool {
	return slices.ContainsFunc(p.lineage(name), func(maker Step) bool {
		return slices.ContainsFunc(maker.Values(syntax.Flags), func(flag string) bool { return slices.Contains(flags, flag) })
	})
}

// Room is a number of bytes that holds all of an object, or 0 if the plan does not say.
func (p Plan) Room(name string) int64 {
	for _, maker := range p.lineage(name) {
		if maker.Has(syntax.Shape) {
			return FormatOf(maker.Get(syntax.Format)).PixelSize() * product(maker.Get(syntax.Shape))
		}
		if maker.Has(syntax.Size) {
			return product(maker.Get(syntax.Size))
		}
	}
	return 0
}

// FormatOf reads ORDER/TYPE.
func FormatOf(n Node) device.Format {
	order, channel, _ := strings.Cut(n.Text, "/")
	return device.Format{Order: order, Type: channel}
}

func product(numbers Node) int64 {
	result := int64(1)
	for _, item := range numbers.Each() {
		n, _ := item.Int() // an expression counts as 0
		result *= n
	}
	return result
}

// WithRelaysStated writes out the relays of the steps for which chosen holds. Each such step keeps its ID.
// A verify with a want stays as it is, since that want is about its own object.
func (p Plan) WithRelaysStated(chosen func(Step) bool) Plan {
	for _, s := range p.All() {
		var stated []Step
		switch {
		case !chosen(s):
		case p.ChecksThroughRelay(s) && !s.isClaim():
			stated = p.relayedCheck(s)
		case p.UploadsThroughRelay(s):
			stated = p.relayedUpload(s)
		}
		if stated != nil {
			p = p.Replace(s.ID, stated...)
		}
	}
	return p
}

func (p *Plan) newRelay(section string, size int64) (create Step, name Node) {
	name = p.NewName("relay")
	return p.NewStep(section, Map("create-buffer", Map("name", name).With("size", Int(size)))), name
}

func (p *Plan) relayedCheck(check Step) []Step {
	object := check.Get(syntax.Reads)
	create, relay := p.newRelay(check.Section, p.Room(object.Text))
	args := Map("from", object).With("to", relay).With("region", check.Arg("region")).With("size", check.Arg("size"))
	for _, key := range []string{"origin", "offset", "pitch"} {
		args = args.With("from-"+key, check.Arg(key))
	}
	copying := p.NewStep(check.Section, Map("copy", args))
	// The copy takes the check's place in the order of commands.
	copying.Fields = append(copying.Fields, check.Filter(func(f Field) bool { return f.Is(syntax.NamesQueue, syntax.NamesEvents) }).Fields...)
	check.Fields = nil
	// The relay has first data, which shows what the copy has left out.
	return []Step{create.With(syntax.Data, Pattern), copying, check.With(syntax.Reads, relay)}
}

func (p *Plan) relayedUpload(object Step) []Step {
	return append([]Step{object.Without(syntax.Data)}, p.copyIn(object.Section, object.Made().Value, object.Get(syntax.Data))...)
}

// copyIn gives the steps that fill an object through a relay.
func (p *Plan) copyIn(section string, object, data Node) []Step {
	create, relay := p.newRelay(section, p.Room(object.Text))
	return []Step{create.With(syntax.Data, data), p.NewStep(section, Map("copy", Map("from", relay).With("to", object)))}
}
