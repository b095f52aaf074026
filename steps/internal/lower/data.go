package lower

import (
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var dataForms = []syntax.Arg{
	{Name: "value", Doc: "One number, everywhere."},
	{Name: "values", Doc: "A list of numbers, repeated to fill."},
	{Name: "ramp", Doc: "`[start, step]`. Integers wrap around."},
	{Name: "random", Doc: "`[low, high]`, inclusive. Fresh each time, from the seed."},
	{Name: "hex", Doc: "Bytes in memory order, repeated to fill."},
	pointersForm,
	{Name: "file", Role: syntax.File, Doc: "A file's first bytes. The path is relative to the plan."},
}

var typeArg = syntax.Arg{Name: "type", Doc: "The numbers' OpenCL C type. Default: an image's channel type, else `uchar`.", Choices: TypeNames}

// DataArg describes the argument that [Step.Data] reads.
var DataArg = syntax.Arg{
	Name: "data", Role: syntax.Data, Doc: "What to write. Default: `pattern`.",
	Choices: []string{"pattern"}, Fields: slices.Concat(dataForms, []syntax.Arg{typeArg}),
}

// Data reads what to write into a place.
func (s *Step) Data(v plan.Value, at command.Place) shadow.Content {
	switch {
	case s.failed:
		return nil
	case s.invalidity != nil:
		return shadow.Of(Zeros, max(at.Size(), 1))
	}
	return shadow.Of(s.DataSource(v, at), at.Size())
}

// DataSource reads data as an endless source of bytes. It is nil after a mistake.
func (s *Step) DataSource(v plan.Value, at command.Place) data.Source {
	switch {
	case IsNumber(v):
		return s.repeated(v, defaultType(at), at)
	case !v.IsMapping():
		s.Choice(v, "data", DataArg.Choices)
		return s.FreshPattern()
	case s.NoError(v.Only(syntax.Names(DataArg.Fields)...)):
		return s.source(v, s.OneOf(v, syntax.Names(dataForms)), s.DataType(v, at), at)
	}
	return nil
}

// FreshPattern returns a pattern that the case has not used before.
func (s *Step) FreshPattern() data.Pattern {
	return data.Pattern{Key: data.NthKey(s.testCase.Seed, s.nextSource()), SpecialValueMask: s.specialValueMask}
}

func (s *Step) nextSource() int64 {
	s.sources++
	return s.sources
}

func defaultType(at command.Place) data.Type {
	if at.Object.HasPixels() {
		return at.Object.Format.Scalar()
	}
	return data.Byte
}

// DataType reads the key type of a data or a want. The default suits the place.
func (s *Step) DataType(v plan.Value, at command.Place) data.Type {
	named := v.Field("type")
	if named.IsNull() {
		return defaultType(at)
	}
	t, err := ParseType(named)
	if s.NoError(err) && at.Size()%t.Size() != 0 {
		s.Refuse(named, "%d bytes are not a whole number of %s", at.Size(), t.Name)
	}
	return t
}

// source reads one of dataForms.
func (s *Step) source(v plan.Value, form string, t data.Type, at command.Place) data.Source {
	given := v.Field(form)
	switch {
	case s.failed:
		return nil
	case form == "pointers":
		return s.pointerTable(given, at)
	case form == "hex":
		return s.repeatToFit(given, s.HexBytes(given), at)
	case form == "file":
		if source := s.sourceOnDisk(given, at); source != nil {
			return source
		}
		content := s.File(given)
		if !s.failed && int64(len(content)) < at.Size() {
			s.Refuse(given, "the file has %d bytes, but %d are needed", len(content), at.Size())
		}
		return s.repeatToFit(given, content[:min(int64(len(content)), at.Size())], at)
	case form == "ramp" || form == "random":
		return s.sequence(given, form, t)
	default:
		return s.repeated(given, t, at)
	}
}

func (s *Step) repeated(v plan.Value, t data.Type, at command.Place) data.Source {
	return s.repeatToFit(v, s.Numbers(v, t), at)
}

// repeatToFit repeats unit over the place, and refuses it if it does not fit even once.
func (s *Step) repeatToFit(v plan.Value, unit []byte, at command.Place) data.Source {
	if !s.failed && int64(len(unit)) > at.Size() {
		s.Refuse(v, "this is %d bytes, but there is room for %d", len(unit), at.Size())
	}
	if s.failed {
		return nil
	}
	return data.RepeatOver(unit, at.Size())
}

// Numbers encodes whole elements of the type. A lone number stands for every lane.
func (s *Step) Numbers(v plan.Value, t data.Type) []byte {
	var scalars []uint64
	for _, number := range Flatten(v) {
		scalars = append(scalars, s.scalar(number, t))
	}
	for !v.IsList() && len(scalars) > 0 && int64(len(scalars)) < t.Lanes {
		scalars = append(scalars, scalars[0])
	}
	if len(scalars) == 0 || int64(len(scalars))%t.Lanes != 0 {
		s.Refuse(v, "%d numbers do not make whole values of %s", len(scalars), t.Name)
	}
	return t.Encode(scalars)
}

// scalar returns a number's bits. An integer may be written signed or unsigned, whatever its type.
func (s *Step) scalar(v plan.Value, t data.Type) uint64 {
	if t.Class == data.Float {
		f := s.float(v)
		bits := t.FromFloat(f)
		if math.IsInf(t.ToFloat(bits), 0) && !math.IsInf(f, 0) {
			s.Refuse(v, "%s is too large for %s", v, t.Name)
		}
		return bits
	}
	n, err := v.Int()
	if large, tooLarge := strconv.ParseUint(v.String(), 0, 64); err != nil && tooLarge == nil && t.ScalarSize == 8 {
		return large
	}
	if f, notNumber := v.Float(); err != nil && notNumber == nil && math.Abs(f) < 1<<63 {
		err = v.Errorf("%s is not a whole number, and the type is %s; a normalised image takes its stored codes, and other data a type", v, t.Name)
	}
	if width := 8 * t.ScalarSize; s.NoError(err) && width < 64 && (n < -1<<(width-1) || n >= 1<<width) {
		s.Refuse(v, "%s does not fit in %s; give a wider type", v, t.Name)
	}
	return uint64(n)
}

func (s *Step) float(v plan.Value) float64 {
	f, err := v.Float()
	s.NoError(err)
	return f
}

func (s *Step) sequence(v plan.Value, form string, t data.Type) data.Source {
	pair := v.Items()
	if len(pair) != 2 {
		s.Refuse(v, "%s takes a list of two numbers", form)
		return nil
	}
	a := s.scalar(pair[0], t)
	b := s.scalar(pair[1], t)
	if s.failed {
		return nil
	}
	x := s.float(pair[0])
	y := s.float(pair[1])
	switch {
	case form == "ramp" && t.Class == data.Float:
		return data.FloatRamp(t, x, y)
	case form == "ramp":
		return data.IntRamp(t, a, b)
	case !(x <= y) || math.IsInf(x, 0) || math.IsInf(y, 0):
		s.Refuse(v, "random takes two finite numbers, the smaller first")
	}
	key := s.testCase.Seed + uint64(s.nextSource())<<40
	if t.Class == data.Float {
		return data.FloatRandom(t, key, x, y)
	}
	return data.IntRandom(t, key, a, b)
}

// HexBytes reads bytes that are written in hexadecimal.
func (s *Step) HexBytes(v plan.Value) []byte {
	digits := strings.NewReplacer("0x", "", "0X", "", "_", "").Replace(strings.Join(strings.Fields(s.Text(v)), ""))
	decoded, err := hex.DecodeString(digits)
	if !s.failed && (err != nil || len(decoded) == 0) {
		s.Refuse(v, "expected hexadecimal digits, two to a byte")
	}
	return decoded
}

// File reads a file once for each case.
func (s *Step) File(v plan.Value) []byte {
	content, cached := s.files[v.String()]
	if !cached {
		var err error
		content, err = s.Plan().ReadFile(v)
		if s.NoError(err) {
			s.files[v.String()] = content
		}
	}
	return content
}

// Zeros is an endless source of zero bytes.
var Zeros = data.Repeat([]byte{0})

// FreshNonce is a number that follows from the seed, and differs each time.
func (s *Step) FreshNonce() uint32 { return uint32(s.testCase.Seed)>>2 + uint32(s.nextSource()) }
