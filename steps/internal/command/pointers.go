package command

import (
	"encoding/binary"

	"github.com/clplan/clplan/steps/internal/data"
)

// PointerSize is the size in bytes of an address in a PointerTable.
const PointerSize = 8

// Pointer points into SVM or USM. With no Object it is NULL.
type Pointer struct {
	Object *Object
	Offset int64
}

// PointerTable is a source of data that repeats a list of addresses. The shadow can refer to it at once,
// but its bytes are zeros until a TakeAddresses has been carried out.
type PointerTable struct {
	*data.Repeated
	Pointers []Pointer
}

// NewPointerTable makes a table of at least one pointer.
func NewPointerTable(pointers []Pointer) *PointerTable {
	return &PointerTable{data.Repeat(make([]byte, PointerSize*len(pointers))), pointers}
}

// SetAddresses gives the table its bytes.
func (t *PointerTable) SetAddresses(addresses []uint64) {
	var encoded []byte
	for _, address := range addresses {
		encoded = binary.LittleEndian.AppendUint64(encoded, address)
	}
	t.Repeated = data.Repeat(encoded)
}

// Within lists the pointers that lie, even in part, in length bytes from position on.
func (t *PointerTable) Within(position, length int64) []Pointer {
	count := int64(len(t.Pointers))
	first := position / PointerSize
	last := min((position+length-1)/PointerSize, first+count-1)
	var found []Pointer
	for i := first; i <= last; i++ {
		found = append(found, t.Pointers[i%count])
	}
	return found
}

// TakeAddresses puts the addresses of a table's objects into it. They stay there after the objects are released.
type TakeAddresses struct{ Table *PointerTable }

func (TakeAddresses) action() {}
