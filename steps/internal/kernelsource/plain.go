package kernelsource

import (
	"slices"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

var (
	plainOptions = lazy.NewRegexp(`^(-cl-kernel-arg-info|-cl-opt-disable|\s)*$`)
	// mayExceedDevice matches the preprocessor, optional types, memory that is limited, an array, and a list of nine.
	mayExceedDevice = lazy.NewRegexp(`#|double|half|image|cl_|\b(__)?(local|constant|struct|union)\b|\w\s+\w+\s*\[|\([^()]*(,[^()]*){8}`)
	// calledName has the word before the name too, which is a type where the function is defined.
	calledName = lazy.NewRegexp(`(?:(\w+)\s+)?(\w+)\s*\(`)
	coreName   = lazy.NewRegexp(`^(if|for|while|switch|return|sizeof|get_(global|local|group)_(id|size|offset)|v(load|store)\d+|(as|convert)_\w+|min|max|abs)$`)
)

// NeedsNothingOptional reports whether any device can build and run the source. In doubt, it says no.
func NeedsNothingOptional(source, options string) bool {
	code := WithoutComments(lineMark.ReplaceAllString(source, ""))
	if !plainOptions.MatchString(options) || mayExceedDevice.MatchString(code) {
		return false
	}
	var defined []string
	for _, found := range calledName.FindAllStringSubmatch(code, -1) {
		before := found[1]
		name := found[2]
		if before != "" && !slices.Contains(strings.Fields("return else do case"), before) {
			defined = append(defined, name)
		}
		if !slices.Contains(defined, name) && !coreName.MatchString(name) {
			return false
		}
	}
	return true
}
