package plan

import (
	"math"
	"strconv"
	"strings"

	"github.com/clplan/clplan/internal/lazy"
)

var (
	decimalInteger = lazy.NewRegexp(`^[-+]?[0-9][0-9_]*$`)
	basedInteger   = lazy.NewRegexp(`^(?i)[-+]?0[xob][0-9a-f_]+$`)
	decimalFloat   = lazy.NewRegexp(`^[-+]?([0-9][0-9_]*\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$`)
	binarySize     = lazy.NewRegexp(`^(?i)([0-9]+(?:\.[0-9]+)?) ?([kmg])ib$`)
	decimalSize    = lazy.NewRegexp(`^(?i)[0-9.]+ ?[kmg]b?$`)
)

// scalar gives text its type. Quotes play no part, so "16" is 16; and 010 is ten, as in YAML 1.2.
func scalar(written string, pos Pos) Value {
	v := classify(written)
	v.written = written
	v.pos = pos
	return v
}

func classify(written string) Value {
	if written == "" || len(written) > 100 {
		return Value{kind: text}
	}
	switch strings.ToLower(written) {
	case "true", "yes":
		return boolValue(true, Pos{})
	case "false", "no":
		return boolValue(false, Pos{})
	case ".nan":
		return floatValue(math.NaN(), Pos{})
	case ".inf", "+.inf":
		return floatValue(math.Inf(1), Pos{})
	case "-.inf":
		return floatValue(math.Inf(-1), Pos{})
	}
	if !strings.ContainsRune("0123456789+-.", rune(written[0])) {
		return Value{kind: text}
	}
	return classifyNumber(written)
}

func classifyNumber(written string) Value {
	if n, err := strconv.ParseInt(written, 10, 64); err == nil { // the usual number needs no pattern
		return Value{kind: integer, integer: n, float: float64(n)}
	}
	digits := strings.ReplaceAll(written, "_", "")
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil && decimalInteger.MatchString(written) {
		return intValue(n, Pos{})
	}
	if basedInteger.MatchString(written) {
		if n, err := strconv.ParseInt(digits, 0, 64); err == nil {
			return intValue(n, Pos{})
		}
		if n, err := strconv.ParseUint(digits, 0, 64); err == nil {
			return floatValue(float64(n), Pos{})
		}
	}
	if f, err := strconv.ParseFloat(digits, 64); err == nil && decimalFloat.MatchString(written) {
		return floatValue(f, Pos{})
	}
	if parts := binarySize.FindStringSubmatch(written); parts != nil {
		count, _ := strconv.ParseFloat(parts[1], 64) // the pattern admits only numbers
		return floatValue(math.Ldexp(count, 10*(1+strings.Index("kmg", strings.ToLower(parts[2])))), Pos{})
	}
	return Value{kind: text}
}

func boolValue(b bool, pos Pos) Value {
	v := Value{kind: boolean, pos: pos, written: strconv.FormatBool(b)}
	if b {
		v.integer = 1
	}
	return v
}

func intValue(n int64, pos Pos) Value {
	return Value{kind: integer, pos: pos, written: strconv.FormatInt(n, 10), integer: n, float: float64(n)}
}

// floatValue makes a whole number an integer, and keeps the sign of a zero for Float.
func floatValue(f float64, pos Pos) Value {
	if isWhole(f) {
		v := intValue(int64(f), pos)
		v.float = f
		return v
	}
	return Value{kind: float, pos: pos, written: strconv.FormatFloat(f, 'g', -1, 64), float: f}
}

func isWhole(f float64) bool { return f == math.Trunc(f) && math.Abs(f) < 1<<63 }
