package reduce

import (
	"iter"
	"slices"
	"strings"

	"github.com/clplan/clplan/cmd/clplan/internal/draft"
	"github.com/clplan/clplan/device"
)

// The edits that make objects and places smaller and more ordinary. What stays unusual is part of the cause.

// plainerFormats changes all images of a format together, since copies need that.
func plainerFormats(f Failure) iter.Seq[draft.Plan] {
	var offers []draft.Plan
	for _, s := range f.Plan.Steps {
		old := s.Get("create-image").Get("format").Text
		order, channel, isFormat := strings.Cut(old, "/")
		plainer := []string{"RGBA/UNSIGNED_INT8", "RGBA/" + channel, order + "/UNSIGNED_INT8"}
		if order != "RGBA" {
			plainer = append(plainer, "R/"+channel)
		}
		for i := 0; isFormat && i < len(plainer); i++ {
			changed := f.Plan.Edit(func(s draft.Step) draft.Step {
				if !s.Get("create-image").Get("format").Is(old) {
					return s
				}
				return s.WithArgs(s.Args().With("format", draft.Text(plainer[i])))
			})
			if offers = append(offers, changed); pixelSize(plainer[i]) > pixelSize(old) && pixelSize(old) > 0 {
				offers = append(offers, changed.Edit(func(s draft.Step) draft.Step { return widened(s, pixelSize(plainer[i])) }))
			}
		}
	}
	return slices.Values(offers)
}

func pixelSize(format string) int64 {
	order, channel, _ := strings.Cut(format, "/")
	return device.Format{Order: order, Type: channel}.PixelSize()
}

// widened makes room for larger pixels in whatever counts bytes.
func widened(s draft.Step, factor int64) draft.Step {
	for _, key := range []string{"pitch", "from-pitch", "to-pitch", "offset", "from-offset", "to-offset", "misalign", "size"} {
		if key != "size" || s.Verb() != "create-image" {
			s = changeNumbers(s, key, func(n int64) int64 { return n * factor })
		}
	}
	return s
}

func changeNumbers(s draft.Step, key string, change func(int64) int64) draft.Step {
	value := s.Args().Get(key)
	for i, item := range value.Each() {
		if n, isNumber := item.Int(); isNumber && value.IsList() {
			value = value.WithItem(i, draft.Int(change(n)))
		} else if isNumber {
			value = draft.Int(change(n))
		}
	}
	return s.WithArgs(s.Args().With(key, value))
}

// plainerTypes makes an image 2d, or an array 3d.
func plainerTypes(f Failure) iter.Seq[draft.Plan] {
	var offers []draft.Plan
	for at, s := range f.Plan.Steps {
		args := s.Get("create-image")
		size := args.Get("size").Each()
		if len(size) == 0 || len(size) == 2 && !args.Has("type") {
			continue
		}
		flat := draft.List(append(slices.Clip(size), draft.Int(1))[:2]...)
		offers = append(offers, f.Plan.Replace(at, s.WithArgs(args.Without("type").With("size", flat))).Edit(func(user draft.Step) draft.Step {
			if !slices.Contains(user.Names(), args.Get("name").Text) {
				return user
			}
			for key, unused := range map[string]int64{"origin": 0, "from-origin": 0, "to-origin": 0, "region": 1} {
				if point := user.Args().Get(key).Each(); len(point) > 0 {
					user = user.WithArgs(user.Args().With(key, draft.List(append(slices.Clip(point), draft.Int(unused))[:2]...)))
				}
			}
			return user
		}))
	}
	return slices.Values(offers)
}

// fewerViews has one object stand for both a view and its parent.
func fewerViews(f Failure) iter.Seq[draft.Plan] {
	var offers []draft.Plan
	for at, s := range f.Plan.Steps {
		if view, parent := s.Args().Get("name"), s.Args().Get("of"); !parent.IsNull() {
			own := s.WithArgs(s.Args().Without("of", "offset", "pitch").With("data", draft.Text("pattern")))
			offers = append(offers, redirect(f.Plan.Replace(at), view, parent), redirect(f.Plan.Replace(at, own), parent, view))
		}
	}
	return slices.Values(offers)
}

func redirect(p draft.Plan, old, to draft.Node) draft.Plan {
	return p.Edit(func(s draft.Step) draft.Step {
		for _, key := range []string{"object", "from", "to", "of"} {
			if s.Args().Get(key).Text == old.Text {
				s = s.WithArgs(s.Args().With(key, to))
			}
		}
		return s
	})
}

var measures = []string{
	"origin", "from-origin", "to-origin", "offset", "from-offset", "to-offset", "region", "size",
	"pitch", "from-pitch", "to-pitch", "misalign", "passes", "launches",
}

// smaller lists numbers to try in the place of n. Powers of two keep alignments.
func smaller(n int64) (numbers []int64) {
	for _, small := range []int64{0, 1, 2, 3} {
		if small < n {
			numbers = append(numbers, small)
		}
	}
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

// numbersIn yields each number in a value, with a way to replace it.
func numbersIn(value draft.Node) iter.Seq2[int64, func(int64) draft.Node] {
	return func(yield func(int64, func(int64) draft.Node) bool) {
		for i, item := range value.Each() {
			replace := draft.Int
			if value.IsList() {
				replace = func(n int64) draft.Node { return value.WithItem(i, draft.Int(n)) }
			}
			if n, isNumber := item.Int(); isNumber && !yield(n, replace) {
				return
			}
		}
	}
}

func smallerNumbers(s draft.Step) iter.Seq[[]draft.Step] {
	var offers [][]draft.Step
	for n, replace := range numbersIn(s.Get("repeat")) {
		for _, less := range smaller(n) {
			offers = append(offers, []draft.Step{{Node: s.With("repeat", replace(less)), ID: s.ID, Section: s.Section}})
		}
	}
	for _, key := range measures {
		for n, replace := range numbersIn(s.Args().Get(key)) {
			for _, less := range smaller(n) {
				offers = append(offers, []draft.Step{s.WithArgs(s.Args().With(key, replace(less)))})
			}
		}
	}
	return slices.Values(offers)
}

// smallerEverywhere shrinks together what a param once kept equal.
func smallerEverywhere(f Failure) iter.Seq[draft.Plan] {
	var seen, shared []int64
	for _, s := range f.Plan.Steps {
		for _, key := range measures {
			for n := range numbersIn(s.Args().Get(key)) {
				if n > 4 && slices.Contains(seen, n) && !slices.Contains(shared, n) {
					shared = append(shared, n)
				}
				seen = append(seen, n)
			}
		}
	}
	return func(yield func(draft.Plan) bool) {
		for _, n := range shared {
			for _, less := range smaller(n)[1:] {
				if !yield(f.Plan.Edit(func(s draft.Step) draft.Step { return substitute(s, n, less) })) {
					return
				}
			}
		}
	}
}

func substitute(s draft.Step, old, with int64) draft.Step {
	for _, key := range measures {
		s = changeNumbers(s, key, func(n int64) int64 {
			if n == old {
				return with
			}
			return n
		})
	}
	return s
}
