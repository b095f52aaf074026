package main

import (
	"strings"
	"testing"

	"github.com/clipperhouse/displaywidth"
)

func TestAStatusLineIsAlwaysEquallyWide(t *testing.T) {
	for _, text := range []string{"", "plain", "画像", "x" + strings.Repeat("画", 60), strings.Repeat("❤️", 60)} {
		if width := displaywidth.String(fitToLine(text)); width != 72 {
			t.Errorf("%q takes %d columns", text, width)
		}
	}
}
