package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"
)

// statusLine is a line on a terminal that keeps being replaced, and nothing elsewhere.
type statusLine struct {
	out   io.Writer
	shown time.Time
}

func (s *statusLine) show(text string) {
	if time.Since(s.shown) > 100*time.Millisecond && isTerminal(s.out) {
		s.shown = time.Now()
		fmt.Fprint(s.out, "\r"+fitToLine(text))
	}
}

func (s *statusLine) clear() {
	if !s.shown.IsZero() {
		s.shown = time.Time{}
		fmt.Fprint(s.out, "\r"+fitToLine("")+"\r")
	}
}

// say prints a line that stays.
func (s *statusLine) say(text string) {
	s.clear()
	fmt.Fprintln(s.out, text)
}

// fitToLine cuts or pads text, so that it covers whatever was shown before it and does not wrap.
func fitToLine(text string) string {
	const columns = 72
	text = displaywidth.TruncateString(text, columns, "")
	return text + strings.Repeat(" ", columns-displaywidth.String(text))
}
