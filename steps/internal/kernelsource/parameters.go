package kernelsource

import (
	"github.com/clplan/clplan/internal/lazy"
)

var (
	kernelWord = lazy.NewRegexp(`\b(__)?kernel\b|##`) // A macro can paste the word together.
	bareKernel = lazy.NewRegexp(`\b(__)?kernel\s+void\s+\w+\s*\(\s*(void\s*)?\)\s*\{`)
)

// HasOnlyBareKernels reports whether the source has kernels, and plainly none of them has a parameter.
func HasOnlyBareKernels(source, options string) bool {
	code := WithoutComments(WithOptionMacros(source, options))
	bare := len(bareKernel.FindAllString(code, -1))
	return bare > 0 && bare == len(kernelWord.FindAllString(code, -1))
}
