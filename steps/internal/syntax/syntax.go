// Package syntax has the types that describe the language of steps: its verbs, their arguments, and the
// role of each argument. The schema, the step reference, the editor of plans and the reducer all follow from
// this description, so none of them has to know a verb by its name.
//
// Every argument, operand and modifier has a [Role]. To choose one, ask what the value is:
//
//   - A new name: [Makes], with a [Kind].
//   - The name of something that exists, or a list of such names: [Reads] or [Writes] if the step does just that to
//     its contents, [Parent] or [Backing] if a new object is made over it, [NamesQueue] or [NamesEvents] if it only
//     orders the step, and otherwise [Uses].
//   - Numbers that a reducer may make smaller: [Origin], [Region] and [Shape] have one for each dimension;
//     [Offset], [Size], [Pitch] and [StagingPitch] count bytes; anything else is a [Count].
//   - Contents: [Data] if they are put somewhere, and [Want] if they must be found.
//   - Steps: [Steps].
//   - If no other role fits: [Option].
//
// The comment on each role lists the arguments that have it. For example:
//
//	syntax.Verb{
//		Name:    "migrate",
//		Summary: "Moves objects to the queue's device.",
//		Args: []syntax.Arg{
//			{Name: "objects", Doc: "The objects.", Required: true, Role: syntax.Uses},
//			{Name: "flags", Doc: "`HOST` or `CONTENT_UNDEFINED`.", Role: syntax.Flags},
//		},
//	}
//
//	syntax.Verb{
//		Name:    "create-event",
//		Summary: "Creates a user event.",
//		Operand: &syntax.Arg{Doc: "Its name.", Role: syntax.Makes, Kind: syntax.Event},
//	}
package syntax

import "slices"

// Verb describes one kind of step.
type Verb struct {
	Name    string
	Summary string
	// Args are the keys of the verb's mapping.
	Args []Arg
	// Operand describes the value of a verb that takes a plain one, as flush does. It needs no Name.
	// If the verb also has Args, its operand is short for {name: ...}.
	Operand *Arg
	// Basic marks the verb that writes to an object, and the verb that checks one, with the least machinery of
	// its own: write and verify. A reducer tries these in the place of other verbs that do the same job.
	Basic bool
}

// Arg describes an argument of a verb, a modifier, or a key inside one of these.
type Arg struct {
	Name     string
	Doc      string
	Required bool
	Role     Role
	// Kind says what the new name stands for, if the role is Makes.
	Kind Kind
	// IsLists is set if the role is Steps and the value is a list of lists of steps.
	IsLists bool
	// Choices are the words that an editor suggests.
	Choices []string
	// Fields are the keys that the value, or each item of it, may have. A field needs a role only if it
	// names an object (want's same-as Reads), names a file (data's file is a File) or is a Budget.
	Fields []Arg
}

// Names lists the names of some arguments.
func Names(args []Arg) []string {
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = arg.Name
	}
	return names
}

// Find returns the argument with a name. If there is none, it returns the zero Arg, which has no role.
func Find(args []Arg, name string) Arg {
	at := slices.IndexFunc(args, func(arg Arg) bool { return arg.Name == name })
	if at < 0 {
		return Arg{}
	}
	return args[at]
}

// ArgsWith lists the verb's arguments that have one of the roles.
func (v Verb) ArgsWith(roles ...Role) []Arg {
	var found []Arg
	for _, arg := range v.Args {
		if slices.Contains(roles, arg.Role) {
			found = append(found, arg)
		}
	}
	return found
}

// Takes reports whether one of the verb's arguments, or its operand, has the role.
func (v Verb) Takes(role Role) bool {
	if v.Operand != nil && v.Operand.Role == role {
		return true
	}
	return slices.ContainsFunc(v.Args, func(arg Arg) bool { return arg.Role == role })
}
