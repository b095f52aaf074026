package verbs

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// withWhere lists the argument that names an object, then those that pick a part of it, then more.
func withWhere(key string, role syntax.Role, doc string, more ...syntax.Arg) []syntax.Arg {
	return slices.Concat([]syntax.Arg{{Name: key, Role: role, Doc: doc, Required: true}}, lower.WhereArgs, more)
}

// onDevice are the kinds that can be mapped, filled and given to kernels.
var onDevice = []command.Kind{command.Image, command.Buffer, command.SVM}
