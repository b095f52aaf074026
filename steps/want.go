package steps

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
)

var wantForms = slices.Concat(dataForms, []arg{
	{name: "same-as", doc: "What another object should hold, at the same place."},
	{name: "crc32", doc: "The CRC-32 of the bytes in hexadecimal, as zip and gzip compute it."},
})

var wantArg = arg{
	name: "want", doc: "What must be there. Default: what the earlier steps put there.",
	choices: dataArg.choices,
	fields: slices.Concat(wantForms, []arg{
		typeArg,
		{name: "ulp", doc: "Floats may be this many representable values off."},
		{name: "abs", doc: "Floats may be this much off."},
	}),
}

// want reads what a place must hold. An exact want also teaches the shadow
// what it did not know, since the case fails if the want is not met.
func (s *step) want(at command.Place) command.Expectation {
	return s.wantOf(at, false)
}

// wantOf is want. inKernel is set if the bytes are compared only when a kernel gets to run.
func (s *step) wantOf(at command.Place, inKernel bool) command.Expectation {
	v := s.arg("want")
	if s.failed {
		return command.Expectation{}
	}
	if s.doomed() {
		return command.Expectation{Want: check.Want{Content: shadow.Of(zeros, max(at.Size(), 1))}}
	}
	s.checks++
	w := s.statedWant(v, at)
	stated := w.Content != nil
	format := at.Underlying().Object.Format
	modelled := format.Loosen(s.content(at), false)
	switch {
	case s.failed:
	case stated:
		w.Modelled = modelled
		w.Content = format.Loosen(s.loosenLike(w.Content, modelled, w.Type), false)
		s.acceptStated(at, w, inKernel)
	case !v.Field("crc32").IsNull():
		w.Modelled = modelled
		s.acceptStated(at, w, inKernel)
		if !s.failed && (format.HasPadding() || !pixel.IsExact(modelled)) {
			s.refuse(v.Field("crc32"), "a crc32 needs exact bytes, and %s; give the values", mayHaveChanged)
		}
	default:
		w.Content = s.known(at, modelled)
	}
	expectation := s.model.Expect(s.origin, at, w)
	expectation.Stated = stated
	return expectation
}

const mayHaveChanged = "OpenCL lets some of these bytes vary (padding, NaNs, denormals, the sign of a zero or the SNORM codes of -1)"

// acceptStated refuses the plan's own want on bytes for which no driver owes anything, and otherwise learns from it.
func (s *step) acceptStated(at command.Place, w check.Want, inKernel bool) {
	offset, undefined := w.FirstUndefined()
	switch {
	case undefined && inKernel && s.model.Promise(s.origin, at):
	case undefined:
		s.refuseUndefined(at, offset)
	case w.Exact() && len(s.codes) < 2: // a call that may be refused may check nothing
		if err := s.model.Learn(at, w.Content); err != nil {
			s.refuseState(err)
		}
	}
}

func (s *step) refuseUndefined(at command.Place, offset int64) {
	s.refuseState(fmt.Errorf("nothing is known of %s of %s: no step wrote it, or it was discarded, so it may hold anything; "+
		"write it first, or create the object with data", at.Locate(offset), at.Object.Name))
}

// statedWant has no Content where the want comes down to the shadow.
func (s *step) statedWant(v plan.Value, at command.Place) check.Want {
	if isNumber(v) {
		return check.Want{Content: s.data(v, at), Type: defaultType(at)}
	}
	if !v.IsMapping() {
		s.choice(v, "want", wantArg.choices)
		return check.Want{}
	}
	if !s.ok(v.Only(argNames(wantArg.fields)...)) {
		return check.Want{}
	}
	w := check.Want{Type: s.dataType(v, at)}
	s.readTolerance(&w, v, at)
	switch form := s.form(v, wantForms); form {
	case "", "random": // fresh data cannot be written down again, so it means what was written
	case "same-as":
		w.Content = s.sameAs(v.Field(form), at)
	case "crc32":
		sum, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(s.text(v.Field(form))), "0x"), 16, 32)
		if w.CRC32 = uint32(sum); err != nil || w.ULP != 0 || w.Abs != 0 {
			s.refuse(v.Field(form), "crc32 takes up to eight hexadecimal digits, and no tolerance")
		}
	default:
		w.Content = shadow.Of(s.source(v, form, w.Type, at), at.Size())
	}
	return w
}

func (s *step) readTolerance(w *check.Want, v plan.Value, at command.Place) {
	ulp, abs := v.Field("ulp"), v.Field("abs")
	w.ULP = uint64(s.count(ulp, 0, 0, math.MaxInt64))
	if !abs.IsNull() {
		if w.Abs = s.float(abs); !(w.Abs >= 0) || math.IsInf(w.Abs, 0) {
			s.refuse(abs, "abs must be finite, and not negative")
		}
	}
	loose := !ulp.IsNull() || !abs.IsNull()
	switch {
	case s.failed:
	case loose && w.Type.Class != data.Float:
		s.refuse(v, "ulp and abs are for floats, and this is %s; give type: float", w.Type.Name)
	case (loose || w.Type.Lanes == 3) && at.Span().Width%w.Type.Size() != 0:
		s.refuse(v, "rows of %d bytes are not a whole number of %s", at.Span().Width, w.Type.Name)
	}
}

// sameAs takes the same place in an object that counts alike, and otherwise its first bytes or all its pixels.
func (s *step) sameAs(v plan.Value, at command.Place) shadow.Content {
	other := s.object(v)
	if other == nil {
		return nil
	}
	there := command.Place{Object: other, Box: at.Box}
	if other.Format != at.Object.Format || other.Size() == at.Size() && other.Extent != at.Object.Extent {
		if there = other.Whole(); !other.HasPixels() {
			there.Region[0] = at.Size()
		}
	}
	if s.keepInside(there); !s.failed && there.Size() != at.Size() {
		s.refuse(v, "%s has %d bytes, but %d are being checked", other.Name, there.Size(), at.Size())
	}
	return s.known(there, s.content(there))
}

func (s *step) content(at command.Place) shadow.Content {
	if s.failed || s.fault != nil {
		return nil
	}
	content, err := s.model.Content(at)
	if s.heldRuns += len(content); err != nil {
		s.refuseState(err)
	}
	return content
}

func (s *step) known(at command.Place, content shadow.Content) shadow.Content {
	if offset, found := content.FirstUndefined(); found {
		s.refuseUndefined(at, offset)
	} else if offset, found := content.FirstUnknown(); found {
		s.refuseState(fmt.Errorf("nothing is known of %s of %s, which the plan's own kernel may have written; give want, or leave it out of writes",
			at.Locate(offset), at.Object.Name))
	}
	return content
}

// checkOnHost has the CPU check host memory or a mapping.
func (s *step) checkOnHost(at command.Place) {
	want := s.want(at)
	s.emit(cpuRow(command.HostRead, at, !want.Exact() || isComputed(want.Content)), command.Check{At: at, Want: want})
}
