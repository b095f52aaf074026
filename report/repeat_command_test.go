package report

import (
	"strings"
	"testing"
)

func TestRepeatingADriverThatDiedAsItLoadedNamesNoCase(t *testing.T) {
	const command = "clplan run p.yaml --device gpu --seed 1"
	c := Case{ID: "p.yaml", Plan: "p.yaml", Status: Crash}
	r := runOf(c)
	r.Command = strings.Fields(command)
	if got := commandLine(r.commandFor(&c)); got != command {
		t.Errorf("got %s, want %s", got, command)
	}
}
