package steps

import "github.com/clplan/clplan/steps/internal/command"

var sizeArg = arg{name: "size", doc: "Its size in bytes, such as `4096` or `16MiB`.", required: true}

var createBuffer = verb{
	name:    "create-buffer",
	summary: "Creates a buffer.",
	args:    []arg{nameArg, sizeArg, flagsArg, initialData, hostArg},
	lower:   func(s *step) { s.createMemory(s.linearObject(command.Buffer), "clCreateBuffer") },
}

// linearObject reads the name and the size of an object that counts in bytes.
func (s *step) linearObject(kind command.Kind) *command.Object {
	object := command.Scratch(kind, s.count(s.arg("size"), 1, 1, maxBytes))
	object.Name = s.newName(objectName, s.arg("name"))
	return object
}
