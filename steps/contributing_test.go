package steps

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// Each piece of Go in CONTRIBUTING.md must stand, word for word, in the file that is named before it.
func TestContributingShowsTheRealCode(t *testing.T) {
	guide, err := os.ReadFile("../CONTRIBUTING.md")
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile("(?s), in `(steps/[^`]+)`,.*?```go\n(.*?)```").FindAllStringSubmatch(string(guide), -1)
	if len(examples) != 3 {
		t.Fatalf("found %d examples, want 3", len(examples))
	}
	for _, example := range examples {
		source, err := os.ReadFile("../" + example[1])
		if err != nil || !strings.Contains(string(source), example[2]) {
			t.Errorf("%s does not hold this (%v):\n%s", example[1], err, example[2])
		}
	}
}
