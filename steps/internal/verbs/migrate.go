package verbs

import (
	"math"

	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

// migrationFlagNames are in the order of their bits.
var migrationFlagNames = []string{"HOST", "CONTENT_UNDEFINED"}

var migrate = lower.Verb{
	Verb: syntax.Verb{
		Name:    "migrate",
		Summary: "`clEnqueueMigrateMemObjects`, or `clEnqueueSVMMigrateMem`: moves objects to the queue's device. Nothing else may use them meanwhile.",
		Args: []syntax.Arg{
			{Name: "objects", Doc: "A list of images and buffers, or of SVM, or one allocation of USM.", Required: true, Role: syntax.Uses},
			{Name: "flags", Doc: "`HOST` moves them to the host instead. `CONTENT_UNDEFINED` discards their bytes.", Choices: migrationFlagNames, Role: syntax.Flags},
		},
	},
	Lower: lowerMigrate,
}

func lowerMigrate(s *lower.Step) {
	m := command.Migrate{Flags: readMigrationFlags(s)}
	for _, v := range lower.Flatten(s.Arg("objects")) {
		object := s.Object(v, onDevice...)
		if object == nil {
			continue
		}
		m.Objects = append(m.Objects, object)
		isSVM := object.Kind == command.SVM
		switch {
		case isSVM != (m.Objects[0].Kind == command.SVM):
			s.Refuse(v, "SVM has a call of its own, so migrate it in another step than images and buffers")
		case isSVM && !object.IsUSM() && !s.Device().AtLeast(2, 1):
			s.SkipCase("migrating SVM needs OpenCL 2.1")
		case object.Immutable && m.Flags&command.MigrateContentUndefined != 0:
			s.Refuse(v, "%s is %s, so its bytes cannot be discarded", object.Name, immutableName)
		}
	}
	if len(m.Objects) == 0 && !s.Failed() {
		s.RefuseUnlessExpected(s.Arg("objects"), "migrate needs at least one object")
	}
	judgeUSMMigration(s, m)
	m.Op = s.NewOp(false)
	s.Submit(command.Row{Call: m.Call()}, m.Op, m)
}

func readMigrationFlags(s *lower.Step) (flags uint64) {
	for _, word := range flagWords(s.Arg("flags")) {
		if _, err := word.Int(); err == nil {
			flags |= uint64(s.Int(word, 0, 0, math.MaxInt64))
		} else {
			flags |= 1 << s.Choice(word, "migration flag", migrationFlagNames, "CL_MIGRATE_MEM_OBJECT_", "MIGRATE_MEM_OBJECT_")
		}
	}
	if flags>>len(migrationFlagNames) != 0 {
		s.RefuseAs(command.ForeignFlag, s.Arg("flags"), "a migration has no flag %#x", flags>>len(migrationFlagNames)<<len(migrationFlagNames))
	}
	return flags
}
