package model

import "github.com/clplan/clplan/steps/internal/command"

// LastWrite is the latest write to the memory that holds a place, through any view, or nil.
func (m *Model) LastWrite(at command.Place) *command.Event { return m.owner(at).lastWrite }
