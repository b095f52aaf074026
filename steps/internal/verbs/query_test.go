package verbs_test

import (
	"testing"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/plantest"
)

func TestWhichImagesOverAReadOnlyBufferMayReportReadWrite(t *testing.T) {
	for args, may := range map[string]bool{
		"size: [4]":                 false,
		"size: [4, 1], pitch: 4096": true,
		"size: [4, 1], pitch: 4096, flags: READ_ONLY": false,
	} {
		commands, err := plantest.Commands(t, device.Nominal()[0], `steps:
  - create-buffer: {name: b, size: 4096, flags: READ_ONLY}
  - create-image: {name: i, of: b, format: R/FLOAT, `+args+`}
  - query: {of: i, name: MEM_FLAGS}
`)
		if err != nil {
			t.Fatal(err)
		}
		var ignored []device.MemFlags
		for _, c := range commands {
			if query, is := c.Action.(command.Query); is {
				ignored = append(ignored, device.MemFlags(query.Known.Ignored))
			}
		}
		if len(ignored) != 1 || ignored[0].Any(device.ReadWrite) != may {
			t.Errorf("%s: the ignored flags are %v", args, ignored)
		}
	}
}
