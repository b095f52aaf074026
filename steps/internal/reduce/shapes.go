package reduce

import (
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// The edits in this file make objects and places smaller and more ordinary. What stays unusual is part of the cause.

// substitute replaces a value, wherever it is a field with one of the roles or an item of such a field.
func substitute(p edit.Plan, old, with edit.Node, roles ...syntax.Role) edit.Plan {
	return changeItems(p, roles, func(item edit.Node) edit.Node {
		if item.Equal(old) {
			return with
		}
		return item
	})
}

func changeItems(p edit.Plan, roles []syntax.Role, change func(edit.Node) edit.Node) edit.Plan {
	changeEach := func(value edit.Node) edit.Node {
		for i, item := range value.Each() {
			if item.Text != "" {
				value = value.WithItem(i, change(item))
			}
		}
		return value
	}
	return p.Edit(func(s edit.Step) edit.Step { return s.Change(changeEach, roles...) })
}

// fewerViews has one object stand for both a view and its parent.
func fewerViews(f Failure, try func(edit.Plan) bool) bool {
	users := []syntax.Role{syntax.Reads, syntax.Writes, syntax.Uses, syntax.Parent}
	return slices.ContainsFunc(f.Plan.All(), func(s edit.Step) bool {
		if !s.Has(syntax.Parent) {
			return false
		}
		view := s.Made().Value
		parent := s.Get(syntax.Parent)
		return try(substitute(f.Plan.Drop(s.ID), view, parent, users...)) ||
			try(substitute(f.Plan.Replace(s.ID, withOwnMemory(s)), parent, view, users...))
	})
}

// plainerFormats changes all images of a format together, since copies need that.
func plainerFormats(f Failure, try func(edit.Plan) bool) bool {
	for _, s := range f.Plan.All() {
		order, channel, isFormat := strings.Cut(s.Get(syntax.Format).Text, "/")
		if !isFormat {
			continue
		}
		old := device.Format{Order: order, Type: channel}
		plainer := []device.Format{{Order: "RGBA", Type: "UNSIGNED_INT8"}, {Order: "RGBA", Type: channel}, {Order: order, Type: "UNSIGNED_INT8"}}
		if order != "RGBA" {
			plainer = append(plainer, device.Format{Order: "R", Type: channel})
		}
		for _, format := range plainer {
			changed := substitute(f.Plan, s.Get(syntax.Format), edit.Text(format.String()), syntax.Format)
			hasLargerPixels := old.PixelSize() > 0 && format.PixelSize() > old.PixelSize()
			if try(changed) || hasLargerPixels && try(widened(changed, format.PixelSize())) {
				return true
			}
		}
	}
	return false
}

// widened makes room for larger pixels in whatever counts bytes.
func widened(p edit.Plan, factor int64) edit.Plan {
	inBytes := []syntax.Role{syntax.Offset, syntax.Size, syntax.Pitch, syntax.StagingPitch}
	return changeItems(p, inBytes, func(item edit.Node) edit.Node {
		if n, isNumber := item.Int(); isNumber {
			return edit.Int(n * factor)
		}
		return item
	})
}

// plainerTypes makes an image 2d.
func plainerTypes(f Failure, try func(edit.Plan) bool) bool {
	twoNumbers := func(missing int64) func(edit.Node) edit.Node {
		return func(point edit.Node) edit.Node {
			return edit.List(slices.Concat(point.Each(), edit.Ints(missing, missing).Items)[:2]...)
		}
	}
	return slices.ContainsFunc(f.Plan.All(), func(image edit.Step) bool {
		if !image.Has(syntax.Shape) || len(image.Get(syntax.Shape).Each()) == 2 && !image.Has(syntax.ImageType) {
			return false
		}
		return try(f.Plan.Edit(func(s edit.Step) edit.Step {
			if s.ID == image.ID {
				return s.Without(syntax.ImageType).Change(twoNumbers(1), syntax.Shape)
			}
			if slices.Contains(s.Values(edit.ObjectRoles...), image.Made().Value.Text) {
				return s.Change(twoNumbers(0), syntax.Origin).Change(twoNumbers(1), syntax.Region)
			}
			return s
		}))
	})
}

// smaller lists numbers to try in the place of n. Powers of two keep alignments.
func smaller(n int64) []int64 {
	numbers := slices.DeleteFunc([]int64{0, 1, 2, 3}, func(small int64) bool { return small >= n })
	for power := int64(4); power < n && power > 0; power *= 2 {
		numbers = append(numbers, power)
	}
	if n > 4 {
		numbers = append(numbers, n/2, n/2|1, n-n/4)
	}
	if n > 4 && n <= 64 {
		numbers = append(numbers, n-1)
	}
	return numbers
}

// smallerNumbers goes by role, so that a place moves to the start before it shrinks.
func smallerNumbers(_ edit.Plan, s edit.Step) [][]edit.Step {
	var offers [][]edit.Step
	for _, role := range edit.NumberRoles {
		for at, field := range s.Fields {
			if field.Role != role {
				continue
			}
			for i, item := range field.Value.Each() {
				n, _ := item.Int() // an expression counts as 0, which has nothing smaller
				for _, less := range smaller(n) {
					offers = append(offers, []edit.Step{s.WithField(at, field.Value.WithItem(i, edit.Int(less)))})
				}
			}
		}
	}
	return offers
}

// smallerEverywhere shrinks together the equal numbers that a param may once have kept equal.
func smallerEverywhere(f Failure, try func(edit.Plan) bool) bool {
	seen := map[int64]int{}
	for _, s := range f.Plan.All() {
		for _, text := range s.Values(edit.NumberRoles...) {
			n, _ := edit.Text(text).Int()
			seen[n]++
			if n <= 4 || seen[n] != 2 {
				continue
			}
			for _, less := range smaller(n)[1:] {
				if try(substitute(f.Plan, edit.Int(n), edit.Int(less), edit.NumberRoles...)) {
					return true
				}
			}
		}
	}
	return false
}
