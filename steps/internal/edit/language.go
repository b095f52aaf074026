package edit

import (
	"slices"
	"strings"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps"
	"github.com/clplan/clplan/steps/internal/syntax"
	"github.com/clplan/clplan/steps/internal/verbs"
)

// Language is the verbs and the modifiers, with the judge of what may be said with them.
type Language struct {
	syntax.Language
	// Check returns the mistakes in the text of a plan.
	Check func(text string) error
	seed  uint64
}

// NewLanguage returns clplan's own language, for plans that run with a seed.
func NewLanguage(seed uint64) *Language {
	return &Language{Language: verbs.Language(), seed: seed, Check: func(text string) error {
		loaded, err := plan.Load("", strings.NewReader(text))
		if err != nil {
			return err
		}
		_, err = steps.Check(loaded, plan.Settings{Seed: seed})
		return err
	}}
}

func (l *Language) verb(name string) *syntax.Verb {
	at := slices.IndexFunc(l.Verbs, func(v syntax.Verb) bool { return v.Name == name })
	if at < 0 {
		return nil
	}
	return &l.Verbs[at]
}
