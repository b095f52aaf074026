// Package verbs is the language of steps: a file for each verb, and the [Table] that lists them.
// The files that are not named after a verb hold what several verbs share.
//
// A verb describes its arguments with package syntax, and turns them into commands with package lower.
package verbs

import (
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// Table is the language, in the order of the step reference.
var Table = []*lower.Verb{
	&createImage,
	&createBuffer,
	&createHost,
	&createSVM,
	&createUSM,
	&createQueue,
	&retain,
	&release,
	&mapWrite,
	&mapRead,
	&mapVerb,
	&unmap,
	&write,
	&read,
	&copyVerb,
	&fill,
	&migrate,
	&kernelWrite,
	&kernelReadVerify,
	&kernelCopy,
	&build,
	&kernel,
	&verify,
	&query,
	&group,
	&overlap,
	&threads,
	&wait,
	&flush,
	&finish,
	&barrier,
	&marker,
	&createEvent,
	&setEvent,
	&callback,
	&timestamps,
}

// Language describes the verbs and the modifiers, for code that edits plans or writes about them.
func Language() syntax.Language {
	language := syntax.Language{Modifiers: lower.Modifiers}
	for _, v := range Table {
		language.Verbs = append(language.Verbs, v.Verb)
	}
	return language
}
