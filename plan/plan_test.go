package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const anyStep = "\nsteps: [{flush: default}]\n"

var facts = Facts{
	Device: Device{Numbers: map[string]int64{"image2d_max_width": 8192}, Texts: map[string]string{"type": "gpu"}},
	Sizeof: func(Value) (int64, error) { return 16, nil },
}

// expand returns a line for each case: its id, then its params.
func expand(text string, settings Settings) ([]string, error) {
	p, err := Load("p.yaml", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	cases, err := p.Cases(settings, facts)
	var lines []string
	for _, c := range cases {
		instance, err := c.Instantiate()
		if err != nil {
			return nil, err
		}
		line := c.ID
		for _, param := range instance.Params {
			line += fmt.Sprintf(" %s=%s", param.Name, param.Value.Spliced())
		}
		lines = append(lines, line)
	}
	return lines, err
}

func mustExpand(t *testing.T, text string, settings Settings, want ...string) {
	t.Helper()
	if got, err := expand(text+anyStep, settings); err != nil || !slices.Equal(got, want) {
		t.Errorf("%s\ngot  %q, %v\nwant %q", text, got, err, want)
	}
}

func TestValues(t *testing.T) {
	for written, want := range map[string]string{
		`$list`:                            "[1, 2]",
		`$map.inner.deep`:                  "5",
		`a$n-$$n$(n + 1)`:                  "a10-$n11",
		`costs $5`:                         "costs $5",
		`16MiB`:                            "16777216",
		`"$(n)KiB"`:                        "10240",
		`"$(1.5 * KiB)"`:                   "1536",
		`"$(n / 2 % 3)"`:                   "2",
		`"$(n / 4)"`:                       "2.5",
		`"$(quoted + octal)"`:              "22",
		`"$([list[0], list[-1] * count])"`: "[1, 6]",
		`"$(device.type == 'gpu' ? device.image2d_max_width : 0)"`: "8192",
		`"$(sizeof('RGBA/FLOAT') + randint(4, 4))"`:                "20",
		`"$(join(map(list, string(# * 2)), ')'))"`:                 "2)4",
		`"$(let twice = n * 2; {a: twice, b: nil})"`:               "{a: 20, b: null}",
		`"$(repeat(repeat('ab', 2), 2))"`:                          "abababab",
	} {
		const others = "\n  n: 10\n  count: 3\n  quoted: '12'\n  octal: 010\n  list: [1, 2]\n  map: {inner: {deep: 5}}"
		got, err := expand("params:\n  x: "+written+others+anyStep, Settings{})
		if err != nil || !strings.HasPrefix(got[0], "p x="+want+" n=") {
			t.Errorf("%s: got %q, %v; want %s", written, got, err, want)
		}
	}
}

func TestMatrix(t *testing.T) {
	const matrix = "name: m\nparams: {twice: \"$(a * 2)\", k: 0}\nmatrix: {a: [2, 1], b: [R/FLOAT, [4, 8]]}"
	mustExpand(t, matrix, Settings{}, "m/a=2/b=R-FLOAT twice=4 k=0", "m/a=2/b=4x8 twice=4 k=0", "m/a=1/b=R-FLOAT twice=2 k=0", "m/a=1/b=4x8 twice=2 k=0")
	mustExpand(t, matrix+"\nexclude: [\"$(twice == 4)\", \"$(b == 'R/FLOAT')\"]", Settings{}, "m/a=1/b=4x8 twice=2 k=0")
	mustExpand(t, matrix, Settings{Set: []string{"a=7", "b=[1, 1]"}, Sweep: []string{"k=1KiB,x"}}, "m/a=7/b=1x1/k=1024 twice=14", "m/a=7/b=1x1/k=x twice=14")
	mustExpand(t, "params: {y: $a.v}\nmatrix: {a: [{name: one, v: 1}, {v: 2}]}", Settings{}, "p/a=one y=1", "p/a=1 y=2")
}

func TestSampleTakesSomeOfEachGroup(t *testing.T) {
	const text = "matrix: {a: [x, y], b: \"$(1..50)\"}\nsample: {count: 4, per: [a]}" + anyStep
	first, err := expand(text, Settings{Seed: 1})
	again, _ := expand(text, Settings{Seed: 1})
	other, _ := expand(text, Settings{Seed: 2})
	if err != nil || len(first) != 8 || strings.Count(fmt.Sprint(first), "a=x") != 4 || !slices.Equal(first, again) || slices.Equal(first, other) {
		t.Errorf("%v: %q, again %q, and with another seed %q", err, first, again, other)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "name: é\nparams:\n  a: {w: 1, h: 2}\n  b: {h: 3, w: 1}\n  n: \"$(a.w + b.h)\"" + anyStep
	encoded := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		return text
	}
	for name, text := range map[string]string{
		"clean":     clean,
		"BOM":       "\uFEFF" + clean,
		"CRLF":      strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16LE":  encoded(unicode.LittleEndian),
		"UTF-16BE":  encoded(unicode.BigEndian),
		"markers":   "---\n" + clean + "...\n---\n",
		"quoted":    strings.Replace(clean, "h: 3", `h: "3"`, 1),
		"merged":    strings.NewReplacer("a: {", "a: &a {", "h: 3, w: 1", "<<: *a, h: 3").Replace(clean),
		"Latin-1":   clean + "# caf\xe9\n",
		"no ending": strings.TrimSpace(clean),
	} {
		if got, err := expand(text, Settings{}); err != nil || got[0] != "é a={w: 1, h: 2} b={h: 3, w: 1} n=4" {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func mustRefuse(t *testing.T, text, want string) {
	t.Helper()
	_, err := expand(text, Settings{})
	if mistakes := Mistakes(err); len(mistakes) == 0 || !strings.Contains(mistakes[0].Error(), want) {
		t.Errorf("%.200s\ngot  %.300v\nwant %s", text, err, want)
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"parms: {}":                                 `p.yaml:1:1: unknown key "parms"; did you mean "params"?`,
		"version:\u00a01\nname: a":                  "p.yaml:1:9: a no-break space",
		"```yaml\nname: a":                          "p.yaml:1:1: a Markdown fence",
		"version: 2":                                "p.yaml:1:10: this clplan reads version 1",
		"params:\n\ta: 1":                           "p.yaml:2:1: a tab in the indentation",
		"params:\n\u00a0\u00a0a: 1":                 "p.yaml:2:1: a no-break space",
		"params:\n  a: 1\n  b: 2\n c: 3":            "p.yaml:4:2: invalid YAML",
		"params:\n  a: [1, 2\n  b: 2":               "p.yaml:2:3: invalid YAML",
		"params:\n  a: 1\n  a: 2":                   `p.yaml:3:3: duplicate key "a"; it is first given on line 2`,
		"params: [a]":                               "p.yaml:1:9: expected a mapping, found a list",
		"params: {a: $(max(1, 2))}":                 "p.yaml:1:13: $( is never closed; quote it",
		"params: {a: $([1, 2])}":                    "quote the expression",
		"exclude:\n  - !x":                          "p.yaml:2:5: YAML reads !x as a tag",
		"exclude: [a > 1]":                          `a condition is written "$(a > 1)"`,
		`params: {a: "$(7 // 2)"}`:                  "p.yaml:1:18: // would start a comment",
		`params: {a: "${b}"}`:                       "write $name",
		`params: {wide: 1, a: "$(1 + wdie)"}`:       `p.yaml:1:29: unknown name "wdie"; did you mean "wide"?`,
		`params: {a: $device.image2d_max_widht}`:    `p.yaml:1:21: unknown field name "image2d_max_widht"; did you mean "image2d_max_width"?`,
		`params: {a: "$(device.typ)"}`:              `unknown field name "typ"; did you mean "type"?`,
		`params: {a: "$(sizof('int'))"}`:            `unknown function "sizof"; did you mean "sizeof"?`,
		`params: {a: "$(now())"}`:                   "now() is not available",
		`params: {o: "5,3", a: "$(o[0])"}`:          "expected a list",
		"params: {a: $b, b: $a}":                    "depends on itself",
		"params: {a: $loop}":                        "loop is known only inside steps",
		"params: {my-size: 1}":                      "use letters, digits and _",
		"params: {a: 1}\nmatrix: {a: [1]}":          "both a param and an axis",
		"matrix: {a: [x/y, x-y]}":                   "would share an id",
		"matrix: {a: []}":                           "one or more values",
		"loops: 2.5":                                `expected a whole number, found "2.5"`,
		"loops: .nan":                               "expected a whole number",
		"loops: 16MB":                               "write KiB, MiB or GiB",
		"timeout: 5":                                "a time with its unit",
		"name: a\nsteps: [{flush: }]\n---\nname: b": "a second YAML document",
	} {
		mustRefuse(t, text+anyStep, want)
	}
	mustRefuse(t, "", "expected a plan")
	mustRefuse(t, "name: a", "the plan has no steps")
}

func TestLimits(t *testing.T) {
	chain := func(first, link string) string {
		text := "params:\n  a0: " + first
		for i := 1; i < 40; i++ {
			text += fmt.Sprintf("\n  a%d: "+link, i, i-1)
		}
		return text
	}
	for _, c := range [][2]string{
		{"# " + strings.Repeat("x", 32<<20), "at most 32 MiB"},
		{"params: {a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100) + "}", "nested more than 64 deep"},
		{"params: {a: &a [*a]}", "nested more than 64 deep"},
		{chain("&a0 [x]", "&a%[1]d [*a%[2]d, *a%[2]d]"), "more than 200000 values"},
		{chain("[x]", "[$a%[2]d, $a%[2]d]"), "past 200000 values"},
		{chain("x", "$a%[2]d$a%[2]d"), "the text grows past"},
		{`params: {a: "$(` + strings.Repeat("1+", 3000) + `1)"}`, "at most 4096 bytes"},
		{`params: {a: "$(let r = 1..9999; all(r, all(r, true)))"}`, "handles more than"},
		{`params: {a: "$(reduce(1..99, #acc + #acc, 'x'))"}`, "memory budget"},
		{`params: {a: "$(repeat(repeat('x', 99999), 99999))"}`, "handles more than"},
		{"params: {a: [" + strings.Repeat("a,", 3_000_000) + "]}", "more than 3000000 values"},
		{`params: {a: "$(1..999999999)"}`, "memory budget"},
		{`matrix: {a: "$(1..999)", b: "$(1..999)"}`, "more than 100000 cases"},
		{"loops: 10000001", "at most 10000000"},
	} {
		mustRefuse(t, c[0]+anyStep, c[1])
	}
}
