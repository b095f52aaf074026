package trait

import (
	"strings"

	"github.com/clplan/clplan/internal/lazy"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// features are the parts of OpenCL C that drivers implement apart from the rest. The width of a vload or a vstore is left out.
var features = lazy.NewRegexp(`\b(?:__)?(v(?:load|store)(?:a?_half)?|async_\w+|atom\w+|(?:work_group_)?barrier|printf|enqueue_kernel|struct|union|constant|local|extern|(?:read|write)_image)(?:\d*|f|h|u?i)\b`)

var threeVector = lazy.NewRegexp(`\b(u?(char|short|int|long)|half|float|double|vload|vstore)3\b`)

// sourceTraits set one program apart from another, so that a fault in one does not stand for all.
func sourceTraits(s edit.Step) Set {
	var own Set
	for _, source := range s.Values(syntax.Source) {
		for _, match := range features.FindAllStringSubmatch(source, -1) {
			own = append(own, match[1])
		}
		if threeVector.MatchString(source) {
			own = append(own, "3-vector")
		}
	}
	own = append(own, strings.Fields(s.Arg("options").Text)...)
	for _, route := range []string{"il", "link", "binary", "binary-of", "compile-only", "indirect"} {
		if !s.Arg(route).IsNull() {
			own = append(own, route)
		}
	}
	return own
}
