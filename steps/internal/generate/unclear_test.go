package generate

import (
	"slices"
	"testing"

	"github.com/clplan/clplan/steps/internal/edit"
)

func numberAt(list edit.Node, index int) (n int64) {
	if items := list.Each(); index < len(items) {
		n, _ = items[index].Int() // a generated list holds only numbers
	}
	return n
}

func TestPlansAskOnlyWhatEveryDriverMustDo(t *testing.T) {
	g := nominal("create-buffer", "create-image", "copy")
	g.Device.Properties.Numbers["image_base_address_alignment"] = 64
	var lentRows, mixedCopies, rectangles int
	for number := 1; number <= 300; number++ {
		made := map[string]edit.Node{}
		for _, s := range g.attempt(g.random(number), number).Steps {
			var args edit.Node
			for _, field := range s.Fields {
				args = args.With(field.Name, field.Value)
			}
			if args.Has("name") {
				made[args.Get("name").Text] = args
			}
			root := args
			for root.Has("of") {
				root = made[root.Get("of").Text]
			}
			if args.Get("type").Text == "1d-buffer" && root.Has("host") && slices.Contains(root.Get("flags").Scalars(), "USE_HOST_PTR") {
				lentRows++
				if numberAt(made[root.Get("host").Text].Get("misalign"), 0)%64 != 0 {
					t.Errorf("plan %d lays %s over misaligned host memory", number, args.Get("name").Text)
				}
			}
			from := made[args.Get("from").Text]
			to := made[args.Get("to").Text]
			if from.Has("type") && to.Has("type") && (from.Get("type").Text == "1d-array") != (to.Get("type").Text == "1d-array") {
				mixedCopies++
				if numberAt(args.Get("region"), 1) > 1 {
					t.Errorf("plan %d copies between layers and rows in step %d", number, s.ID)
				}
			}
			if origin, pitch := args.Get("to-origin"), args.Get("to-pitch"); to.Has("size") && !pitch.IsNull() {
				rectangles++
				layers := numberAt(origin, 2) + numberAt(args.Get("region"), 2)
				if numberAt(origin, 0)+numberAt(origin, 1)*numberAt(pitch, 0)+layers*numberAt(pitch, 1) > numberAt(to.Get("size"), 0) {
					t.Errorf("plan %d leaves no room for the last padding in step %d", number, s.ID)
				}
			}
		}
	}
	if lentRows == 0 || mixedCopies == 0 || rectangles == 0 {
		t.Errorf("met %d images over host memory, %d copies between types and %d rectangles", lentRows, mixedCopies, rectangles)
	}
}
