package lower

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var wantForms = slices.Concat(dataForms, []syntax.Arg{
	{Name: "same-as", Role: syntax.Reads, Doc: "An object's name. Expect the bytes that this object should hold at the same place. If the plan's own kernel wrote them, they are read back."},
	{Name: "crc32", Doc: "The CRC-32 of the bytes in hexadecimal, as zip and gzip compute it."},
})

// WantArg describes the argument that [Step.Want] reads.
var WantArg = syntax.Arg{
	Name: "want", Role: syntax.Want, Doc: "What must be there. Default: what the earlier steps put there.",
	Choices: DataArg.Choices,
	Fields: slices.Concat(wantForms, []syntax.Arg{
		typeArg,
		{Name: "ulp", Doc: "Floats may be this many representable values off."},
		{Name: "abs", Doc: "Numbers may be this much off."},
		{Name: "rel", Doc: "Numbers may be off by this fraction of the wanted one. Meeting one of the three tolerances is enough."},
	}),
}

// Want reads what a place must hold. An exact want also teaches the shadow
// what it did not know, since the case fails if the want is not met.
func (s *Step) Want(at command.Place) command.Expectation {
	return s.wantOf(at, false)
}

// WantInKernel is Want for bytes that are compared only when a kernel gets to run.
func (s *Step) WantInKernel(at command.Place) command.Expectation {
	return s.wantOf(at, true)
}

func (s *Step) wantOf(at command.Place, inKernel bool) command.Expectation {
	v := s.Arg("want")
	if s.failed {
		return command.Expectation{}
	}
	if s.ExpectedToFail() {
		return command.Expectation{Want: check.Want{Content: shadow.Of(Zeros, max(at.Size(), 1))}}
	}
	s.checks++
	if s.wantGivesWay(at) {
		v = plan.Value{}
	}
	w, peer := s.statedWant(v, at)
	stated := w.Content != nil
	format := at.Underlying().Object.Format
	modelled := format.AllowChanges(s.Content(at), false)
	switch {
	case s.failed:
	case peer != nil:
		w.Modelled = modelled
		w.Content = s.wantOfPeer(at, peer, w, inKernel)
	case stated:
		w.Modelled = modelled
		w.Content = format.AllowChanges(s.allowChangesLike(w.Content, modelled, w.Type, 0), false)
		if s.options.OnContradiction != nil && w.ContradictsModel() {
			s.options.OnContradiction(s.Origin.Pos.Line)
		}
		s.acceptStated(at, w, inKernel)
	case !v.Field("crc32").IsNull():
		w.Modelled = modelled
		s.acceptStated(at, w, inKernel)
		if !s.failed && holdsPointers(modelled) {
			s.Refuse(v.Field("crc32"), "these bytes hold addresses, which differ from run to run; leave want out")
		}
		if !s.failed && (format.HasPadding() || !pixel.IsExact(modelled)) {
			s.Refuse(v.Field("crc32"), "a crc32 needs exact bytes, and %s; give the values", MayHaveChanged)
		}
	default:
		w.Content = s.requireKnown(at, modelled)
	}
	expectation := s.Model.Expect(s.Origin, at, w)
	expectation.Stated = stated
	expectation.Peer = peer
	return expectation
}

// MayHaveChanged is the reason for refusing a check that needs exact bytes.
const MayHaveChanged = "OpenCL lets some of these bytes vary (padding, NaNs, denormals, the sign of a zero or the SNORM codes of -1)"

// acceptStated refuses a want that the plan states for undefined bytes. Otherwise the model learns from it.
func (s *Step) acceptStated(at command.Place, w check.Want, inKernel bool) {
	offset, undefined := w.FirstUndefined()
	switch {
	case undefined && inKernel && s.Model.Promise(s.Origin, at):
	case undefined:
		s.refuseUndefined(at, offset)
	case w.Exact() && len(s.ExpectedCodes) < 2: // a call that may be refused may check nothing
		if err := s.Model.Learn(at, w.Content); err != nil {
			s.RefuseState(err)
		}
	}
}

func (s *Step) refuseUndefined(at command.Place, offset int64) {
	s.RefuseState(fmt.Errorf("nothing is known of %s of %s: no step wrote it, or it was discarded, so it may hold anything; "+
		"write it first, or create the object with data", at.Locate(offset), at.Object.Name))
}

// statedWant reads the argument want. The result has no Content if the want means what earlier steps wrote.
// peer is set if what is wanted has to be read back from another object.
func (s *Step) statedWant(v plan.Value, at command.Place) (w check.Want, peer *command.Peer) {
	if IsNumber(v) {
		return check.Want{Content: s.Data(v, at), Type: defaultType(at)}, nil
	}
	if !v.IsMapping() {
		s.Choice(v, "want", WantArg.Choices)
		return w, nil
	}
	if !s.NoError(v.Only(syntax.Names(WantArg.Fields)...)) {
		return w, nil
	}
	w.Type = s.DataType(v, at)
	s.readTolerance(&w, v, at)
	switch form := s.OneOf(v, syntax.Names(wantForms)); form {
	case "", "random": // fresh data cannot be written down again, so it means what was written
	case "same-as":
		w.Content, peer = s.sameAs(v.Field(form), at)
	case "crc32":
		sum, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(s.Text(v.Field(form))), "0x"), 16, 32)
		w.CRC32 = uint32(sum)
		if err != nil || w.Tolerance != (check.Tolerance{}) {
			s.Refuse(v.Field(form), "crc32 takes up to eight hexadecimal digits, and no tolerance")
		}
	default:
		w.Content = shadow.Of(s.source(v, form, w.Type, at), at.Size())
	}
	return w, peer
}

// Content is what the model expects a place to hold. It is nil after a mistake.
func (s *Step) Content(at command.Place) shadow.Content {
	if s.failed || s.invalidity != nil {
		return nil
	}
	content, err := s.Model.Content(at)
	s.heldRuns += len(content)
	if err != nil {
		s.RefuseState(err)
	}
	return content
}

// requireKnown refuses content of which some byte is undefined or unknown.
func (s *Step) requireKnown(at command.Place, content shadow.Content) shadow.Content {
	if offset, found := content.FirstUndefined(); found {
		s.refuseUndefined(at, offset)
	} else if offset, found := content.FirstUnknown(); found && content.IsTerminatedAt(offset) {
		s.RefuseState(fmt.Errorf("nothing is known of %s of %s, which a command behind a failed user event was to write; write it again, or give want",
			at.Locate(offset), at.Object.Name))
	} else if found {
		s.RefuseState(fmt.Errorf("nothing is known of %s of %s, which the plan's own kernel may have written; give want, or leave it out of writes",
			at.Locate(offset), at.Object.Name))
	}
	return content
}
