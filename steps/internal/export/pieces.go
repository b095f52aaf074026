package export

import (
	"cmp"
	"slices"

	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// piece is runs of one source and length that follow each other evenly. Each starts step further on than
// the last, and stride further in the source.
type piece struct {
	shadow.Run
	more, step, stride int64
}

// piecesOf describes the known bytes of some content in few pieces. A tall image would else take a line of C for each row.
func piecesOf(content shadow.Content) (pieces []piece) {
	type kind struct {
		source data.Source
		length int64
	}
	alike := map[kind][]shadow.Run{}
	for _, run := range content {
		if run.Source != nil {
			k := kind{run.Source, run.Length}
			alike[k] = append(alike[k], run)
		}
	}
	for _, runs := range alike {
		pieces = append(pieces, evenPieces(runs)...)
	}
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Compare(a.Offset, b.Offset) })
	return pieces
}

// evenPieces covers runs that are alike. Copies within one object can leave several series that take
// turns, so a piece may have every second run, or every third, and so on.
func evenPieces(runs []shadow.Run) (pieces []piece) {
	const mostSeries = 8
	taken := make([]bool, len(runs))
	for first := range runs {
		if taken[first] {
			continue
		}
		longest := piece{Run: runs[first]}
		longestGap := 1
		for gap := 1; gap <= mostSeries; gap++ {
			if p := pieceFrom(runs[first:], taken[first:], gap); p.more > longest.more {
				longest = p
				longestGap = gap
			}
		}
		for i := range int(longest.more) {
			taken[first+(i+1)*longestGap] = true
		}
		pieces = append(pieces, longest)
	}
	return pieces
}

// pieceFrom is the longest piece that has the first run, and after it one run in every gap.
func pieceFrom(runs []shadow.Run, taken []bool, gap int) piece {
	p := piece{Run: runs[0]}
	for i := gap; i < len(runs) && !taken[i]; i += gap {
		step := runs[i].Offset - runs[i-gap].Offset
		stride := runs[i].Position - runs[i-gap].Position
		if p.more > 0 && (step != p.step || stride != p.stride) {
			break
		}
		p.more++
		p.step = step
		p.stride = stride
	}
	return p
}
