package shadow

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/clplan/clplan/steps/internal/data"
)

func TestStoreOfManyPagesAgreesWithFlatArray(t *testing.T) {
	const size = 6000
	random := rand.New(rand.NewPCG(1, 2))
	store := NewStore(size)
	want := slices.Repeat(flat{-1}, size)
	mostPages := 0
	for i := range 4000 {
		span := Stretch(random.Int64N(size-3), 1+random.Int64N(3))
		if i%400 == 399 {
			width := 1 + random.Int64N(40)
			span = Span{Offset: random.Int64N(size - 1700), Width: width, Rows: 40, Pitch: width + random.Int64N(3), Slices: 1}
		}
		content := Of(data.Pattern{Key: random.Uint32()}, span.Size())
		if i%5 == 0 {
			content = Of(nil, span.Size())
		}
		if err := store.Write(span, content); err != nil {
			t.Fatal(err)
		}
		want.write(span, flatten(content))
		mostPages = max(mostPages, len(store.pages))
		if i%50 != 49 {
			continue
		}
		all := read(t, store, Stretch(0, size))
		if !slices.Equal(flatten(all), want) || len(all) != store.Runs() {
			t.Fatalf("after write %d the store is wrong, or counts %d runs for %d", i, store.Runs(), len(all))
		}
	}
	if mostPages < 5 {
		t.Errorf("the store had only %d pages", mostPages)
	}
}

// BenchmarkManyWrites fills a store with separate runs. Its ns/write should not depend much on their number or order.
func BenchmarkManyWrites(b *testing.B) {
	content := Of(data.Pattern{}, 8)
	for _, order := range []string{"ascending", "descending", "random"} {
		for _, n := range []int{2000, 20000} {
			slots := rand.New(rand.NewPCG(1, 2)).Perm(n)
			if order != "random" {
				slices.Sort(slots)
			}
			if order == "descending" {
				slices.Reverse(slots)
			}
			b.Run(fmt.Sprintf("%s/n=%d", order, n), func(b *testing.B) {
				for b.Loop() {
					store := NewStore(16 * int64(n))
					for _, slot := range slots {
						if err := store.Write(Stretch(16*int64(slot), 8), content); err != nil {
							b.Fatal(err)
						}
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/write")
			})
		}
	}
}
