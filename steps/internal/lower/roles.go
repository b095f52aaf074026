package lower

import (
	"slices"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// This file has what the interpreter works out from the roles of a verb's arguments.

// markArgsUnknown is MarkUnknown for all that a mistaken step's arguments name. The verb itself may be the
// mistake, so a key counts if any verb makes or changes something by it.
func (in *interpreter) markArgsUnknown(args plan.Value) {
	for _, verb := range in.options.Table {
		for _, arg := range verb.ArgsWith(syntax.Makes, syntax.Writes, syntax.Uses) {
			for _, item := range args.Field(arg.Name).Items() {
				in.unknown[item.String()] = true
			}
		}
	}
	if d := in.defined[name{ObjectName, args.String()}]; d != nil && d.Object.Kind == command.Mapping {
		in.unknown[d.Object.Of.Object.Name] = true
	}
}

// newNames lists the names that the step is to define.
func (s *Step) newNames() []plan.Value {
	verb := s.node.verb
	made := []plan.Value{s.id}
	if verb.Operand != nil && verb.Operand.Role == syntax.Makes {
		made = append(made, s.OperandName())
	}
	for _, arg := range verb.ArgsWith(syntax.Makes) {
		made = append(made, s.Arg(arg.Name))
	}
	return made
}

// readOperandQueue makes the queue that the operand names, if it names one, the step's queue.
func (s *Step) readOperandQueue() {
	operand := s.node.verb.Operand
	if operand != nil && operand.Role == syntax.NamesQueue && !s.Args.IsNull() {
		s.named = s.namedQueue(s.Args)
	}
}

// defaultLabel is the verb and what it acts on, as in "copy a to b". That is its operand, or its first
// argument if this names something, or else its argument name. What it also writes to follows.
func (s *Step) defaultLabel() string {
	verb := s.node.verb
	if s.Args.IsNull() || verb.Takes(syntax.Steps) {
		return verb.Name
	}
	if verb.Operand != nil {
		return verb.Name + " " + s.OperandName().String()
	}
	label := verb.Name
	for i, arg := range verb.Args {
		isSubject := i == 0 && slices.Contains(subjectRoles, arg.Role) || arg.Name == "name"
		switch {
		case isSubject && s.Has(arg.Name):
			label += " " + s.Arg(arg.Name).String()
		case arg.Role == syntax.Writes && s.Has(arg.Name):
			label += " to " + s.Arg(arg.Name).String()
		}
	}
	return label
}

var subjectRoles = []syntax.Role{syntax.Makes, syntax.Reads, syntax.Writes, syntax.Uses}
