package plan

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

const plainText = `name: fuzz-1-7
loops: 3
setup:
  - create-image: {name: a, size: [7, 0x10], format: RGBA/FLOAT, data: {values: [-1.5e+3, true, [1KiB]]}}

steps:
  - {write: {to: a}, sync: none}
  - overlap:
      device:
        - fill: {to: a}
      host:
        - - flush: default
          - [a, b]
    label: x_y
teardown:
  - release: a
`

// Each text is a few random edits away from one that the plain reader takes.
func TestPlainReaderAgreesWithTheParser(t *testing.T) {
	pieces := []string{
		"", "", " ", "  ", "\n", "\n  ", "\n    ", "\n\n", "\t", "-", "- ", "-1", ":", ": ", ",", ", ", "[", "]", "{", "}", "[]", "{}", "#", " # x", "'", `"`, "&a ", "*a", "!", "|", ">", "? ",
		"null", "~", "<<", "---", "...", "%", "$a", "é", "\u00a0", "\r", "a", "name", "to: a, ", "steps:", "0", ".", "_",
	}
	random := rand.New(rand.NewPCG(1, 1))
	taken := 0
	for round := range 30_000 {
		text := []byte(plainText)
		for range min(round, 1+random.IntN(3)) {
			at := random.IntN(len(text))
			end := min(at+[]int{0, 0, 1, 2, 5, 12}[random.IntN(6)], len(text))
			text = slices.Replace(text, at, end, []byte(pieces[random.IntN(len(pieces))])...)
		}
		src := newSource("plan", string(text))
		got, isPlain := parsePlain(src)
		if !isPlain {
			if round == 0 {
				t.Fatal("the unchanged text was not taken")
			}
			continue
		}
		taken++
		want, err := parseInFull(src)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("the parser gives %v, %v, and the plain reader %v, for\n%s", want, err, got, text)
		}
	}
	if taken < 1000 {
		t.Errorf("only %d texts were compared", taken)
	}
}
