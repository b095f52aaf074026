package model

import (
	"testing"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/shadow"
)

// knowledgeOf has a letter for each byte: known, made by a plan's own kernel, or undefined.
func knowledgeOf(t *testing.T, m *Model, object *command.Object) string {
	t.Helper()
	content, err := m.Content(object.Whole())
	if err != nil {
		t.Fatal(err)
	}
	var letters []byte
	for _, run := range content {
		letter := byte('k')
		if run.IsUndefined() {
			letter = 'u'
		} else if run.Maker != nil {
			letter = 'm'
		}
		for range run.Length {
			letters = append(letters, letter)
		}
	}
	return string(letters)
}

func TestKnowledgeFollowsTheBytes(t *testing.T) {
	m := New()
	queue := &command.Queue{}
	apply := func(action command.Action) {
		t.Helper()
		if err := m.Apply(command.Command{Step: &command.Step{}, Action: action}); err != nil {
			t.Fatal(err)
		}
	}
	output := command.Scratch(command.Buffer, 4)
	mixed := command.Scratch(command.Buffer, 6)
	expect := func(want string) {
		t.Helper()
		if got := knowledgeOf(t, m, mixed); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	sevens := data.Repeat([]byte{7})

	apply(command.Allocate{Object: output})
	apply(command.Allocate{Object: mixed})
	apply(command.Launch{Op: &command.Op{Queue: queue}, Writes: []command.Effect{{At: output.Whole(), Data: shadow.Of(nil, 4)}}})
	apply(command.Transfer{Op: &command.Op{Queue: queue}, From: output.Whole(), To: mixed.Stretch(1, 4)})
	expect("ummmmu")

	if err := m.Learn(mixed.Stretch(2, 2), shadow.Of(sevens, 2)); err != nil {
		t.Fatal(err)
	}
	expect("umkkmu")

	m.MarkUndefined(mixed)
	expect("uuuuuu")
}
