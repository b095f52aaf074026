package export

import (
	"cmp"
	"strconv"
	"strings"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
)

func TestCallsAreSpelled(t *testing.T) {
	p := New(Case{Devices: []device.Info{device.Nominal()[0]}})
	buffer := &call.Handle{Type: call.Buffer, Name: "1 in", Object: &command.Object{Name: "1 in"}}
	mapping := &call.Handle{Type: call.Mapping, Name: "m", Object: &command.Object{Name: "m", Type: device.Image1DArray}}
	event := &call.Handle{Type: call.Event, Slot: 2}
	for want, c := range map[string]call.Call{
		"the_1_in_buffer = f(context, &status);\nCHECK(status);":          {Args: []call.Arg{call.Context{}, call.Status{}}, Makes: buffer},
		"CHECK(f(2, (cl_event[]){event[2], event[2]}, NULL, &event[2]));": {Args: []call.Arg{call.Number(2), call.Handles{event, event}, call.Handles{}, call.PointerTo{Handle: event}}},
		"f(" + regionMark + "(size_t[]){1, 2, 3}, (uint32_t[]){513});":    {Args: []call.Arg{call.Sizes{1, 2, 3}, call.Bytes{Value: []byte{1, 2}}}, Void: true},
		// The rows of a 1D array lie a slice pitch apart.
		"CHECK(f(m_map + 4 + 2 * m_map_slice_pitch + 0 * m_map_slice_pitch));": {Args: []call.Arg{call.Address{Memory: mapping, Offset: 4, Row: 2}}},
	} {
		c.Function = "f"
		if got := p.statements(c, untimed).spelled(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestEvenRoundsBecomeALoop(t *testing.T) {
	rounds := func(offsets ...int64) string {
		var statements []statement
		for _, offset := range offsets {
			statements = append(statements, statement{code: form("f($);", number(offset)), series: "s"})
		}
		return strings.Join(strings.Fields(lines(rolled(statements), "")), " ")
	}
	if got := rounds(5, 8, 11, 12); got != "for (size_t r = 0; r < 3; r++) { f((5 + 3 * r)); } f(12);" {
		t.Errorf("got %s", got)
	}
	if got := rounds(5, 8); got != "f(5); f(8);" {
		t.Errorf("got %s", got)
	}
}

func TestLoopsAreMerged(t *testing.T) {
	var body loopBody
	for loop := range int64(4) {
		statements := []statement{{code: form("f($);", number(10+2*loop))}}
		if loop%2 == 1 {
			statements = append(statements, statement{code: text("g();")})
		}
		body.add(statements)
	}
	if got := body.lines(""); got != "f((10 + 2 * loop));\nif (loop % 2 == 1) g();\n" {
		t.Errorf("got %s", got)
	}
}

func TestTextStaysText(t *testing.T) {
	for got, want := range map[string]string{
		quoted("a\"\\\n??/\x1b"):   `"a\"\\\n?\?/\033"`,
		remark("a */ b\nc \\"):     "// a * / b c /",
		remark("a???/"):            "// a? ? ?/",
		cName("cl", "kernel"):      "the_cl_kernel",
		cName("2 é-x", "buffer"):   "the_2_x_buffer",
		cName("", "host") + " too": "host too",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlyUsedHelpersAreWritten(t *testing.T) {
	got := helpersFor(`CHECK(f("poison")); // store`, writtenHelpers(map[string]string{}))
	if !strings.Contains(got, "#define CHECK") || !strings.Contains(got, "#define FAIL") || strings.Contains(got, "poison") || strings.Contains(got, "store") {
		t.Errorf("got\n%s", got)
	}
}

func TestFoldingKeepsStringsWhole(t *testing.T) {
	for shift := range 8 {
		long := strings.Repeat("x", shift) + strings.Repeat("é\"\\, // (", 60)
		var joined string
		for line := range strings.Lines(folded("    " + quoted(long) + "\n")) {
			part, err := strconv.Unquote(strings.TrimSpace(line))
			if err != nil || len(line) > lineWidth+1 {
				t.Fatalf("%v: %s", err, line)
			}
			joined += part
		}
		if joined != long {
			t.Errorf("got %q, want %q", joined, long)
		}
	}
}

func TestRampsAreSpelled(t *testing.T) {
	for bytes, want := range map[string]string{
		"\x07": "7", "\x07\x07": "7", "\x00\x01\x02": "i", "\x05\x08\x0b": "5 + 3 * i", "\xff\x00": "(255 + i) % 256", "\x01\x02\x04": "",
	} {
		if got, _ := rampExpression([]byte(bytes)); got != want {
			t.Errorf("%x: got %q, want %q", bytes, got, want)
		}
	}
}

func TestOnlyHarmlessLinesAreJoined(t *testing.T) {
	for source, want := range map[string]string{
		"a = f(&status);\nCHECK(status);":                                  "a = f(&status); CHECK(status);",
		"CHECK(clFlush(q));\nWAIT(e);\nCHECK(clReleaseEvent(e));":          "CHECK(clFlush(q)); WAIT(e); CHECK(clReleaseEvent(e));",
		"// f(&status);\nCHECK(status);":                                   "",
		"if (x) a = f(&status);\nCHECK(status);":                           "",
		"if (x)\n    a = f(1,\n    &status);\nCHECK(status);":              "",
		"if (x)\n    CHECK(clReleaseEvent(e));\nCHECK(clReleaseEvent(f));": "",
	} {
		if got := joined(source); got != cmp.Or(want, source) {
			t.Errorf("%q became %q", source, got)
		}
	}
}
