package plan

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// Device is what expressions see as device.*.
type Device struct {
	Numbers map[string]int64
	Bools   map[string]bool
	Texts   map[string]string
	Lists   map[string][]int64
}

// Facts is what expanding a plan needs to know of OpenCL.
type Facts struct {
	Device Device
	// Sizeof gives the size in bytes of an image format or a type.
	Sizeof func(name Value) (int64, error)
}

func (d Device) value(pos Pos) Value {
	fields := map[string]Value{}
	for name, n := range d.Numbers {
		fields[name] = intValue(n, pos)
	}
	for name, b := range d.Bools {
		fields[name] = boolValue(b, pos)
	}
	for name, written := range d.Texts {
		fields[name] = Value{kind: text, pos: pos, written: written}
	}
	for name, numbers := range d.Lists {
		items := Value{kind: list, pos: pos}
		for _, n := range numbers {
			items.items = append(items.items, intValue(n, pos))
		}
		fields[name] = items
	}
	v := Value{kind: mapping, pos: pos}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		v.keys = append(v.keys, scalar(name, pos))
		v.items = append(v.items, fields[name])
	}
	return v
}

var (
	units     = map[string]int64{"KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}
	stepNames = []string{"loop", "i"}
	builtIn   = slices.Concat([]string{"device"}, stepNames, slices.Sorted(maps.Keys(units)))
)

const (
	// maxTextBytes bounds text that is built by splicing.
	maxTextBytes = 1 << 20
	// maxMistakes is how many mistakes are collected before the search for more stops.
	maxMistakes = 20
)

// Scope expands $names and $(expressions) for one run of one case.
type Scope struct {
	facts       Facts
	seed        uint64
	random      *rand.Rand
	params      map[string]Value // as written
	known       map[string]Value
	failed      map[string]error
	resolving   []string
	environment map[string]any
	meter       costMeter
	// paramValues counts the values in the params that were expanded.
	paramValues int
	// usage, unless nil, notes what expansions depend on.
	usage *axisUsage
}

func newScope(facts Facts, seed uint64, params []Binding) *Scope {
	s := &Scope{facts: facts, seed: seed, random: newRandom(seed, ""), params: map[string]Value{}, known: map[string]Value{}, failed: map[string]error{}}
	s.environment = newEnvironment(s)
	for _, param := range params {
		s.params[param.Name] = param.Value
	}
	return s
}

// derive hashes a seed and a name into a new seed.
func derive(seed uint64, name string) uint64 {
	sum := sha256.Sum256(append(binary.LittleEndian.AppendUint64(nil, seed), name...))
	return binary.LittleEndian.Uint64(sum[:])
}

func newRandom(seed uint64, name string) *rand.Rand {
	return rand.New(rand.NewPCG(seed, derive(seed, name)))
}

// At sets loop and i for the expansions that follow.
func (s *Scope) At(loop, i int64) {
	s.known["loop"] = intValue(loop, Pos{})
	s.known["i"] = intValue(i, Pos{})
	s.environment["loop"] = int(loop)
	s.environment["i"] = int(i)
}

// Expand replaces every $name and $(expression) in v.
func (s *Scope) Expand(v Value) (Value, error) {
	switch {
	case !v.dynamic:
		return v, nil
	case v.template != nil:
		return s.expandTemplate(v)
	}
	var mistakes []error
	size := 0
	v.items = slices.Clone(v.items)
	v.dynamic = false
	for i, item := range v.items {
		expanded, err := s.Expand(item)
		v.items[i] = expanded
		if err != nil {
			mistakes = append(mistakes, err)
		}
		if len(mistakes) >= maxMistakes {
			break
		}
		size += v.items[i].size()
		if size > maxNodes {
			return Value{}, v.Errorf("this grows past %d values", maxNodes)
		}
	}
	return v, errors.Join(mistakes...)
}

func (s *Scope) expandTemplate(v Value) (Value, error) {
	var spliced strings.Builder
	for _, p := range v.template {
		value, err := s.evaluate(p, v.pos)
		if err != nil || len(v.template) == 1 {
			return value, err
		}
		spliced.WriteString(value.Spliced())
		if spliced.Len() > maxTextBytes {
			return Value{}, v.Errorf("the text grows past %d bytes", maxTextBytes)
		}
	}
	return scalar(spliced.String(), v.pos), nil
}

func (s *Scope) evaluate(p part, pos Pos) (Value, error) {
	switch {
	case p.expression != nil:
		return p.expression.evaluate(s)
	case p.path == nil:
		return scalar(p.literal, pos), nil
	}
	value, err := s.lookup(p.path[0])
	if err != nil {
		return Value{}, err
	}
	for _, field := range p.path[1:] {
		at := value.keyIndex(field.name)
		if at < 0 {
			return Value{}, field.pos.Errorf("%s", Unknown("field name", field.name, value.keyNames()))
		}
		value = value.items[at]
	}
	// A param keeps the position of its definition, where a wrong value has to be corrected.
	if slices.Contains(builtIn, p.path[0].name) {
		value.pos = pos
	}
	return value, nil
}

func (s *Scope) lookup(used reference) (Value, error) {
	if value, found := s.known[used.name]; found {
		s.usage.noteName(used.name)
		return value, nil
	}
	written, isParam := s.params[used.name]
	switch {
	case s.failed[used.name] != nil:
		return Value{}, s.failed[used.name]
	case isParam:
		return s.resolve(used, written)
	case used.name == "device":
		s.known[used.name] = s.facts.Device.value(used.pos)
		return s.known[used.name], nil
	case units[used.name] != 0:
		return intValue(units[used.name], used.pos), nil
	case slices.Contains(stepNames, used.name):
		return Value{}, used.pos.Errorf("%s is known only inside steps", used.name)
	}
	names := slices.Concat(builtIn, slices.Collect(maps.Keys(s.params)), slices.Collect(maps.Keys(s.known)))
	slices.Sort(names)
	return Value{}, used.pos.Errorf("%s", Unknown("name", used.name, slices.Compact(names)))
}

// resolve expands a param on first use. Each draws its own random numbers, so
// that setting one does not change another.
func (s *Scope) resolve(used reference, written Value) (Value, error) {
	if at := slices.Index(s.resolving, used.name); at >= 0 {
		return Value{}, used.pos.Errorf("%s depends on itself: %s uses %[1]s", used.name, strings.Join(s.resolving[at:], " uses "))
	}
	if len(s.resolving) > maxDepth {
		return Value{}, used.pos.Errorf("params depend on each other more than %d deep", maxDepth)
	}
	value := written
	if written.dynamic {
		outer := s.random
		s.random = newRandom(s.seed, used.name)
		s.resolving = append(s.resolving, used.name)
		var err error
		value, err = s.Expand(written)
		s.random = outer
		s.resolving = s.resolving[:len(s.resolving)-1]
		s.paramValues += value.size()
		if err == nil && s.paramValues > maxNodes {
			err = written.Errorf("the params grow past %d values", maxNodes)
		}
		if err != nil {
			// Without this, each use would expand it again and pass on all its mistakes again.
			s.failed[used.name] = Mistakes(err)[0]
			return Value{}, err
		}
	}
	s.known[used.name] = value
	return value, nil
}

// size counts the values in v. It stops counting once there are more than maxNodes.
func (v Value) size() int {
	total := 1 + len(v.written)/64
	for i := 0; i < len(v.items) && total <= maxNodes; i++ {
		total += v.items[i].size()
	}
	return total
}
