package verbs

import (
	"testing"

	"github.com/clplan/clplan/steps/internal/syntax"
)

func TestEveryArgumentHasARole(t *testing.T) {
	language := Language()
	for _, verb := range append(language.Verbs, syntax.Verb{Name: "the modifiers", Args: language.Modifiers}) {
		args := verb.Args
		if verb.Operand != nil {
			args = append([]syntax.Arg{*verb.Operand}, args...)
		}
		if verb.Args == nil && verb.Operand == nil {
			t.Errorf("%s needs Args or an Operand", verb.Name)
		}
		for _, arg := range args {
			if arg.Role == 0 {
				t.Errorf("%s: %q has no role", verb.Name, arg.Name)
			}
			if (arg.Role == syntax.Makes) != (arg.Kind != "") {
				t.Errorf("%s: %q needs a kind if it makes a name, and none otherwise", verb.Name, arg.Name)
			}
		}
	}
}
