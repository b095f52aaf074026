package syntax

// Language is the whole description: the verbs, and the modifiers, which may stand beside any verb.
//
// The modifiers have these roles: label is a [Label], if a [Condition], repeat a [Count], queue [NamesQueue],
// sync is [Sync], id [Makes] an [Event], wait-for [NamesEvents], and expect is [Expect].
type Language struct {
	Verbs     []Verb
	Modifiers []Arg
}
