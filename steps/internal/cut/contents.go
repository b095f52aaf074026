package cut

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/check"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/oracle"
)

// longestInline is the most bytes that are written into the plan itself.
const longestInline = 256

// written is bytes as a data or a want. Unless they repeat or are few, they go into a file.
func (c *Cutter) written(content []byte) edit.Node {
	for period := 1; period <= 16 && period < len(content); period *= 2 {
		if bytes.Equal(content[period:], content[:len(content)-period]) {
			content = content[:period]
		}
	}
	if len(content) <= longestInline {
		return edit.Map("hex", edit.Text(hex.EncodeToString(content)))
	}
	sum := sha256.Sum256(content)
	path := filepath.Join(c.Folder, hex.EncodeToString(sum[:8])+".bin")
	err := os.WriteFile(path, content, 0o666)
	if err != nil {
		c.err = err
	}
	return edit.Map("file", edit.Path(path))
}

// checks lists ways to want what the reference had: a few elements from the first wrong one on, and then the whole object.
func (c *Cutter) checks(result lower.Result, wrong *report.Mismatch) []edit.Node {
	const mostElements = 16
	object := result.Object
	want := result.Want
	whole := edit.Map("object", edit.Path(object.Name))
	wanting := func(place edit.Node, offset, size int64) edit.Node {
		content := make([]byte, size)
		result.File.Fill(content, offset)
		return place.With("want", c.want(content, want.Type, want.Tolerance))
	}
	if len(wrong.Low) == 0 || object.HasPixels() != (len(wrong.Low) > 1) {
		return nil
	}
	if result.File.Struct != nil {
		scalar, start, isMember := result.File.Struct.MemberAt(wrong.Low[0])
		if !isMember {
			return nil
		}
		want.Type = scalar
		want.Tolerance = result.File.Tolerance
		return []edit.Node{wanting(whole.With("offset", edit.Int(start)).With("size", edit.Int(scalar.Size())), start, scalar.Size())}
	}
	length := wrong.High[0] - wrong.Low[0] + 1
	if !object.HasPixels() {
		length = min(length, mostElements*want.Type.Size(), longestInline, max(object.Size()-wrong.Low[0], 0))
		part := whole.With("offset", edit.Int(wrong.Low[0])).With("size", edit.Int(length))
		return []edit.Node{wanting(part, wrong.Low[0], length)}
	}
	var checks []edit.Node
	origin := append(wrong.Low[:len(wrong.Low):len(wrong.Low)], 0)[:3]
	offset := ((origin[2]*object.Extent[1]+origin[1])*object.Extent[0] + origin[0]) * object.Unit()
	dimensions := object.Type.Dimensions()
	// A corner of the box around the wrong pixels need not be wrong itself.
	for _, width := range []int64{min(length, mostElements), length} {
		part := whole.With("origin", edit.Ints(origin[:dimensions]...)).With("region", edit.Ints([]int64{width, 1, 1}[:dimensions]...))
		checks = append(checks, wanting(part, offset, width*object.Unit()))
	}
	return append(checks, wanting(whole, 0, object.Size()))
}

// want gives a few numbers as numbers, so that a person can read them.
func (c *Cutter) want(content []byte, t data.Type, tolerance check.Tolerance) edit.Node {
	if t.Lanes != 3 {
		t = oracle.ScalarOf(t)
	}
	var numbers []string
	isPlain := len(content) <= longestInline
	for lane := int64(0); isPlain && lane < int64(len(content))/t.ScalarSize; lane++ {
		bits := t.Lane(content, lane)
		if t.IsPadding(lane) {
			continue
		}
		isPlain = t.Class != data.Float || t.ToFloat(bits) != 0 && math.Abs(t.ToFloat(bits)) <= math.MaxFloat64 || bits == 0
		numbers = append(numbers, t.Show(bits))
	}
	want := edit.Map("values", edit.Texts(numbers...))
	if !isPlain {
		want = c.written(content)
	}
	want = want.With("type", edit.Text(t.Name))
	if tolerance.ULP > 0 && t.Class == data.Float {
		want = want.With("ulp", edit.Int(int64(tolerance.ULP)))
	}
	if tolerance.Rel > 0 {
		want = want.With("rel", edit.Text(strconv.FormatFloat(tolerance.Rel, 'g', -1, 64)))
	}
	if tolerance.Abs > 0 {
		want = want.With("abs", edit.Text(strconv.FormatFloat(tolerance.Abs, 'g', -1, 64)))
	}
	return want
}
