package export

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

func TestSeriesThatTakeTurnsMakeAPieceEach(t *testing.T) {
	for series := int64(1); series <= 8; series++ {
		var content shadow.Content
		for i := range 1000 * series {
			position := i%series*i%series*1_000_000 + i/series*(8+i%series)
			content = append(content, shadow.Run{Offset: 4 * i, Length: 4, Source: data.Pattern{Key: 1}, Position: position})
		}
		if pieces := piecesOf(content); int64(len(pieces)) != series {
			t.Errorf("%d series make %d pieces", series, len(pieces))
		}
	}
}

func TestPiecesHaveEachKnownRunOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sources := []data.Source{nil, data.Pattern{Key: 1}, data.Pattern{Key: 2}}
	for range 200 {
		var content, got shadow.Content
		for range 60 {
			content = append(content, shadow.Run{Offset: content.Size(), Length: 1 + random.Int64N(2), Source: sources[random.IntN(3)], Position: random.Int64N(3)})
		}
		for _, p := range piecesOf(content) {
			for i := range p.more + 1 {
				got = append(got, shadow.Run{Offset: p.Offset + i*p.step, Length: p.Length, Source: p.Source, Position: p.Position + i*p.stride})
			}
		}
		slices.SortFunc(got, func(a, b shadow.Run) int { return cmp.Compare(a.Offset, b.Offset) })
		want := slices.DeleteFunc(content, func(run shadow.Run) bool { return run.Source == nil })
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
