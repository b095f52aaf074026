package command

// The flags of a migration.
const (
	MigrateToHost           = 1 << 0
	MigrateContentUndefined = 1 << 1
)

// Migrate enqueues a migration of buffers and images, or of SVM.
type Migrate struct {
	Op      *Op
	Objects []*Object
	Flags   uint64
}

// Call names the OpenCL function.
func (m Migrate) Call() string {
	if len(m.Objects) > 0 && m.Objects[0].IsUSM() {
		return usmMigrateCall
	}
	if len(m.Objects) > 0 && m.Objects[0].Kind == SVM {
		return "clEnqueueSVMMigrateMem"
	}
	return "clEnqueueMigrateMemObjects"
}

// Effects implements Enqueue.
func (m Migrate) Effects() Effects {
	effects := Effects{Op: m.Op}
	for _, object := range m.Objects {
		if m.Flags&MigrateContentUndefined != 0 {
			effects.Discards = append(effects.Discards, object.Whole())
		} else {
			effects.Moves = append(effects.Moves, object.Whole())
		}
	}
	return effects
}

func (Migrate) action() {}
