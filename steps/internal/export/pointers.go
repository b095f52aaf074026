package export

import (
	"fmt"

	"github.com/clplan/clplan/steps/internal/call"
	"github.com/clplan/clplan/steps/internal/command"
)

// pointerTables lays all tables of pointers end to end in the program's array `addresses`.
// No entry is used twice, since a check may come after the objects that it points to are gone.
type pointerTables struct {
	starts map[*command.PointerTable]int64
	length int64
}

func (p *Program) takeAddresses(a call.TakeAddresses) {
	if p.tables.starts == nil {
		p.tables.starts = map[*command.PointerTable]int64{}
	}
	p.tables.starts[a.Table] = p.tables.length
	p.label()
	for _, address := range a.Addresses {
		p.minor(form("addresses[$] = (uintptr_t)($);", number(p.tables.length), p.argument(address)))
		p.tables.length++
	}
}

// pointerSource is the fields of a struct data that repeats a table.
func (p *Program) pointerSource(table *command.PointerTable) code {
	p.features["WITH_BYTES"] = ""
	return form("repeat, .bytes = addresses + $, .period = $", number(p.tables.starts[table]), number(table.Period()))
}

func (t pointerTables) declaration() string {
	if t.length == 0 {
		return ""
	}
	return fmt.Sprintf("static uint64_t addresses[%d];\n", t.length)
}
