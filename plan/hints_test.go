package plan

import (
	"strings"
	"testing"
)

func TestMisplacedKeysGetHints(t *testing.T) {
	for text, want := range map[string]string{
		"include: other.yaml" + anyStep:                                 `1:1: unknown key "include"; a plan cannot include another`,
		"steps:\n  - read: {from: b, blocking: true}":                   `2:21: unknown key "blocking"; write "sync: blocking" beside the verb`,
		"steps:\n  - read: {from: b}\n    blocking: true":               `3:5: unknown key "blocking"; write "sync: blocking" beside the verb`,
		"steps:\n  - read:\n    from: b":                                `3:5: "from" belongs inside "read"; indent it further`,
		"steps:\n  - flush: default\n    expect:\n    error: -30":       `4:5: "error" belongs inside "expect"`,
		"steps:\n  - read:\n      from: b\n      repeat: 2":             `4:7: "repeat" belongs beside "read", not inside it`,
		"steps:\n  - flush: default\n    loops: 2":                      `3:5: "loops" is a key of the whole plan`,
		"steps:\n  - flush: default\nlabel: x":                          `3:1: "label" belongs in a step`,
		"requires:\nopencl: 2.0" + anyStep:                              `2:1: "opencl" belongs inside "requires"`,
		"exlude: []" + anyStep:                                          `did you mean "exclude"?`,
		"steps:\n  - read:\n      from: b\n       size: 4":              `4:8: invalid YAML: "size" is indented wrongly; to stand beside "from", it must start in column 7`,
		"steps:\n  - flush: default\n  label: x":                        `3:3: invalid YAML: "label" is indented wrongly; to stand beside "flush", it must start in column 5`,
		"steps:\n  - read:\n      from: b\n      size: 4: 5\n  - flush": "invalid YAML",
	} {
		_, err := Load("p.yaml", strings.NewReader(text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestArithmeticOutsideAnExpressionGetsAHint(t *testing.T) {
	for written, wantsHint := range map[string]bool{"4*1024": true, "4 * KiB": true, "(4+1)*2": true, "n - 1": true, "many": false, "4 5": false} {
		_, err := scalar(written, Pos{}).Int()
		if err == nil || strings.Contains(err.Error(), `"$(n * 1024)"`) != wantsHint {
			t.Errorf("%s: %v", written, err)
		}
	}
}
