package capture

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/clplan/clplan/steps/internal/data"
)

func hexText(content []byte) string { return `{hex: "` + hex.EncodeToString(content) + `"}` }

// reservedNames would not be read as plain names.
var reservedNames = []string{"default", "null", "true", "false", "yes", "no"}

func nameText(name string) string {
	if identifier(name) == name && !slices.Contains(reservedNames, strings.ToLower(name)) {
		return name
	}
	return quoteLiterally(name)
}

// valueText is a kernel's argument.
func valueText(value []byte, t data.Type) string {
	if t.Name == "" || int64(len(value)) != t.Size() {
		return hexText(value)
	}
	numbers, exact := numberTexts(value[:t.Lanes*t.ScalarSize], t)
	switch {
	case !exact:
		return hexText(value)
	case t.Lanes == 1:
		return fmt.Sprintf("{type: %s, value: %s}", t.Name, numbers[0])
	}
	return fmt.Sprintf("{type: %s, value: [%s]}", t.Name, strings.Join(numbers, ", "))
}

// inlineText is short data, as numbers of a scalar type if it has one. The plan repeats it to fill the place.
func inlineText(content []byte, t data.Type) string {
	if t.Name == "" || int64(len(content))%t.ScalarSize != 0 {
		content = shortestPeriod(content, 1)
		if len(content) == 1 {
			return fmt.Sprintf("{type: uchar, value: %d}", content[0])
		}
		return hexText(content)
	}
	content = shortestPeriod(content, int(t.ScalarSize))
	numbers, exact := numberTexts(content, t)
	switch {
	case !exact:
		return fmt.Sprintf(`{type: %s, hex: "%x"}`, t.Name, content)
	case len(numbers) == 1:
		return fmt.Sprintf("{type: %s, value: %s}", t.Name, numbers[0])
	}
	return fmt.Sprintf("{type: %s, values: [%s]}", t.Name, strings.Join(numbers, ", "))
}

func shortestPeriod(content []byte, unit int) []byte {
	for period := unit; period <= len(content)/2; period *= 2 {
		if bytes.Equal(content[period:], content[:len(content)-period]) {
			return content[:period]
		}
	}
	return content
}

// numberTexts writes scalars in decimal. exact says whether a plan reads them back to the same bits.
func numberTexts(content []byte, t data.Type) (numbers []string, exact bool) {
	for scalar := range slices.Chunk(content, int(t.ScalarSize)) {
		var padded [8]byte
		copy(padded[:], scalar)
		bits := binary.LittleEndian.Uint64(padded[:])
		unused := 64 - 8*t.ScalarSize
		switch t.Class {
		case data.Unsigned:
			numbers = append(numbers, strconv.FormatUint(bits, 10))
		case data.Signed:
			numbers = append(numbers, strconv.FormatInt(int64(bits<<unused)>>unused, 10))
		default:
			text := strconv.FormatFloat(t.ToFloat(bits), 'g', -1, max(32, 8*int(t.ScalarSize)))
			readBack, err := strconv.ParseFloat(text, 64)
			if err != nil || math.IsNaN(readBack) || math.IsInf(readBack, 0) || t.FromFloat(readBack) != bits {
				return nil, false
			}
			if text == "-0" { // which would be the integer 0
				text = "-0.0"
			}
			numbers = append(numbers, text)
		}
	}
	return numbers, true
}
