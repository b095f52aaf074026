package command

import "fmt"

// Rule is a way in which a call can be invalid. For some calls, the specification gives it an error code.
type Rule string

// The rules. Any other mistake breaks OtherRule, which has no code.
const (
	OtherRule       Rule = ""
	OutOfBounds     Rule = "out of bounds"
	EmptyExtent     Rule = "an extent of 0"
	BadPitch        Rule = "a pitch that does not fit the rows"
	BadSlicePitch   Rule = "a slice pitch that does not fit the rows"
	Overlap         Rule = "overlap"
	FormatMismatch  Rule = "formats that differ"
	HostBarred      Rule = "barred to the host"
	BadFillValue    Rule = "a value that does not fit the place"
	ClashingFlags   Rule = "flags that exclude each other"
	ForeignFlag     Rule = "a flag that the call does not take"
	WiderAccess     Rule = "wider access than the parent's"
	UnwantedPointer Rule = "host memory without its flag"
	NestedSubBuffer Rule = "a sub-buffer of a sub-buffer"
	BadStatus       Rule = "a status that the call does not take"
	SetTwice        Rule = "set already"
	WrongSubject    Rule = "the wrong kind of handle"
)

// Broken is the error for an invalid call, with the rule that it breaks.
type Broken struct {
	error
	Rule Rule
}

// Errorf says how a call breaks the rule.
func (r Rule) Errorf(format string, args ...any) error { return Broken{fmt.Errorf(format, args...), r} }
