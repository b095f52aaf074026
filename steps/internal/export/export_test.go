package export

import (
	"strings"
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
)

func spelled(c code) string { return c.filled(func(i int) string { return literal(c.numbers[i]) }) }

func TestCallsAreSpelled(t *testing.T) {
	p := New(Case{Devices: []device.Info{device.Nominal()[0]}})
	buffer := &call.Handle{Type: call.Buffer, Name: "1 in", Object: &command.Object{Name: "1 in"}}
	mapping := &call.Handle{Type: call.Mapping, Name: "m", Object: &command.Object{Name: "m", Type: device.Image1DArray}}
	event := &call.Handle{Type: call.Event, Slot: 2}
	for want, c := range map[string]call.Call{
		"(the_1_in_buffer = f(context, &status), status)": {Args: []call.Arg{call.Context{}, call.Status{}}, Makes: buffer},
		"f(1, (cl_event[]){event[2]}, NULL, &event[2])":   {Args: []call.Arg{call.Number(1), call.Handles{event}, call.Handles{}, call.PointerTo{Handle: event}}},
		"(f(V(1,2,3), WORDS(513)), CL_SUCCESS)":           {Args: []call.Arg{call.Sizes{1, 2, 3}, call.Bytes{Value: []byte{1, 2}}}, Void: true},
		// The rows of a 1D array lie a slice pitch apart.
		"f(m_map.bytes + 4 + 2 * m_map.slice_pitch + 0 * m_map.slice_pitch)": {Args: []call.Arg{call.Address{Memory: mapping, Offset: 4, Row: 2}}},
	} {
		c.Function = "f"
		if got := spelled(p.statusOf(c)); got != want {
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
	if got := rounds(5, 8, 11, 12); got != "for (size_t i = 0; i < 3; i++) { f((5 + 3 * i)); } f(12);" {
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
	if got := body.lines(""); got != "f((10 + 2 * loop));\nif (loop % 2 == 1) { g(); }\n" {
		t.Errorf("got %s", got)
	}
}

func TestTextStaysText(t *testing.T) {
	for got, want := range map[string]string{
		quoted("a\"\\\n??/\x1b"):   `"a\"\\\n?\?/\033"`,
		remark("a */ b\nc \\"):     "// a * / b c /",
		cName("2 é-x", "buffer"):   "the_2_x_buffer",
		cName("", "host") + " too": "the__host too",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlyUsedHelpersAreWritten(t *testing.T) {
	got := helpersFor(`CHECK(f("poison")); // store`, map[string]string{})
	if !strings.Contains(got, "#define CHECK") || !strings.Contains(got, "status_name(cl_int") || strings.Contains(got, "poison") || strings.Contains(got, "store") {
		t.Errorf("got\n%s", got)
	}
}
