package plan

import (
	"errors"
	"slices"
	"strings"
	"time"
)

// Settings are what a command line may change about a plan.
type Settings struct {
	Seed uint64
	// Set holds NAME=VALUE, with the value in YAML. On an axis it is the only value.
	Set []string
	// Sweep holds NAME=A,B, which makes a param an axis.
	Sweep []string
	// Loops, Warmup and Timeout replace the plan's own where they are set.
	Loops, Warmup *int64
	Timeout       time.Duration
	// Poll does not affect the cases. It is carried along for steps.Session.Poll.
	Poll bool
}

// Binding is a name with its value.
type Binding struct {
	Name  string
	Value Value
}

func bindings(v Value) []Binding {
	var all []Binding
	for key, value := range v.Fields() {
		all = append(all, Binding{key.written, value})
	}
	return all
}

func indexOf(all []Binding, name string) int {
	return slices.IndexFunc(all, func(b Binding) bool { return b.Name == name })
}

// configure returns the params and the axes, as written, with the settings applied.
func (p *Plan) configure(settings Settings) (params, axes []Binding, err error) {
	params = bindings(p.root.Field("params"))
	axes = bindings(p.root.Field("matrix"))
	var mistakes []error
	var swept []Binding
	for _, assignment := range settings.Sweep {
		sweep, err := p.parseAssignment("--sweep", assignment, "[", "]")
		if err != nil {
			mistakes = append(mistakes, err)
		} else if at := indexOf(axes, sweep.Name); at >= 0 {
			axes[at] = sweep
		} else {
			params = slices.DeleteFunc(params, func(b Binding) bool { return b.Name == sweep.Name })
			axes = append(axes, sweep)
		}
		swept = append(swept, sweep)
	}
	for _, assignment := range settings.Set {
		set, err := p.parseAssignment("--set", assignment, "", "")
		if err != nil {
			mistakes = append(mistakes, err)
		} else if indexOf(swept, set.Name) >= 0 {
			mistakes = append(mistakes, set.Value.Errorf("%s is also given to --sweep; keep one", set.Name))
		} else if at := indexOf(axes, set.Name); at >= 0 {
			axes[at].Value = Value{kind: list, pos: set.Value.pos, items: []Value{set.Value}, dynamic: set.Value.dynamic}
		} else {
			params[indexOf(params, set.Name)] = set
		}
	}
	return params, axes, errors.Join(mistakes...)
}

// parseAssignment reads NAME=VALUE, with the value between the given brackets.
func (p *Plan) parseAssignment(flag, assignment, before, after string) (Binding, error) {
	name, written, assigned := strings.Cut(assignment, "=")
	name = strings.TrimSpace(name)
	whole := Pos{source: &source{name: flag + " " + assignment, isFlag: true}}
	if !assigned {
		return Binding{}, whole.Errorf("expected NAME=VALUE")
	}
	if !slices.Contains(p.Names(), name) {
		return Binding{}, whole.Errorf("%s", Unknown("param name", name, p.Names()))
	}
	src := newSource(flag+" "+name, before+written+after)
	src.isFlag = true
	value, err := parse(src)
	err = errors.Join(err, value.compile(""))
	return Binding{name, value}, err
}
