package lower

import (
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/kernelsource"
	"github.com/clplan/clplan/steps/internal/pixel"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// placedRule is a rule for elements of which one starts at an offset into the checked bytes.
type placedRule struct {
	pixel.Rule
	start int64
}

// allowChangesLike lets the content that a plan wants change in the ways that are open to
// the bytes which are there: those of the images and kernels that they came through.
// extra is added to each rule that lets a number change.
func (s *Step) allowChangesLike(wanted, there shadow.Content, t data.Type, extra pixel.Leeway) shadow.Content {
	var tolerantOf shadow.Content
	for len(there) > 0 {
		// Neighbours with the same rules go together, since there may be one for each row.
		rules := s.rulesOf(there[0], t)
		alike := 1
		for alike < len(there) && slices.Equal(rules, s.rulesOf(there[alike], t)) {
			alike++
		}
		offset := there[0].Offset
		last := there[alike-1]
		part := wanted.Part(offset, last.Offset+last.Length-offset)
		for _, rule := range rules {
			if rule.Leeway != 0 {
				rule.Leeway |= extra
			}
			part = rule.AllowChanges(part, rule.start-offset)
		}
		tolerantOf = tolerantOf.Append(part)
		there = there[alike:]
	}
	return tolerantOf
}

// rulesOf lists what may have changed a run, whose numbers the plan takes to be of type t.
func (s *Step) rulesOf(run shadow.Run, t data.Type) []placedRule {
	var rules []placedRule
	add := func(rule pixel.Rule, start int64) {
		if !rule.IsStrict() {
			rules = append(rules, placedRule{rule, (start%rule.Size + rule.Size) % rule.Size})
		}
	}
	for _, layer := range pixel.Layers(run.Source) {
		if !layer.OfArithmetic || t.Class == data.Float {
			add(layer.Rule, run.Offset-run.Position+layer.Phase)
		}
	}
	if run.Maker == nil {
		return rules
	}
	image := pixel.Format{Format: run.Maker.Format, Size: run.Maker.PixelSize}
	add(image.Rule(true), run.Offset-run.Position)
	if t.Class == data.Float {
		add(pixel.Rule{Size: t.ScalarSize, Lane: t.ScalarSize, Leeway: s.arithmeticLeeway(run.Maker, t), OfArithmetic: true}, 0)
	}
	return rules
}

// arithmeticLeeway is what OpenCL leaves open about the floats of type t that a kernel computes.
func (s *Step) arithmeticLeeway(kernel *shadow.Maker, t data.Type) pixel.Leeway {
	const fpDenorm = 1 // CL_FP_DENORM
	d := &s.Devices[kernel.Device]
	options := strings.Fields(kernel.Options)
	unsafe := slices.Contains(options, "-cl-unsafe-math-optimizations") || slices.Contains(options, "-cl-fast-relaxed-math")

	flushes := unsafe || slices.Contains(options, "-cl-denorms-are-zero")
	switch t.ScalarSize {
	case 2:
		// vstore_half keeps denormals, but arithmetic in half need not.
		flushes = IsEmbedded(d) || d.Has(halfExtension) && enablesHalf(kernel.Source)
	case 4:
		// Any device may flush what it reads from an image.
		flushes = flushes || kernel.TakesFloatImage || d.Properties.Numbers["single_fp_config"]&fpDenorm == 0
	}

	leeway := pixel.AnyNaN
	if flushes {
		leeway |= pixel.FlushedDenormal
	}
	if unsafe || slices.Contains(options, "-cl-no-signed-zeros") {
		leeway |= pixel.EitherZero
	}
	return leeway
}

const halfExtension = "cl_khr_fp16"

func enablesHalf(source string) bool {
	return strings.Contains(source, halfExtension) && strings.Contains(kernelsource.WithoutComments(source), halfExtension)
}

// IsEmbedded reports whether a device has the embedded profile.
func IsEmbedded(d *device.Info) bool { return d.Properties.Texts["profile"] == "EMBEDDED_PROFILE" }
