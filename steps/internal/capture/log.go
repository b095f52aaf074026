package capture

import (
	"bufio"
	"encoding/hex"
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"
)

// logVersion changes with the log's form, so that a prebuilt layer of another release is refused.
const logVersion = 1

// An entry is a line of one process's log: a kind, a call's number, and fields such as size=400.
//
// The kind is the name of an OpenCL function, written before the call is made, or one of these:
//
//	process    the first line
//	return     the call has returned
//	kernel     it has made a kernel, whose parameter lines follow
//	took       its command is complete, and this is what its host memory holds
//	snapshot   what an object holds after the launch
//	shared     what a shared allocation holds before the call; settled is the same once its commands are complete
//	polled     the program has seen an event complete; called is the same through the call's callback
//	unseen     calls to this function of an extension are not logged
//
// Numbers are hexadecimal, and lists have commas. Bytes are x and their digits, or @ and the name of a file.
type entry struct {
	kind   string
	number uint64
	// fields has a space before each.
	fields string
}

// entries ignores a last line that was cut short.
func entries(log io.Reader) iter.Seq2[entry, error] {
	return func(yield func(entry, error) bool) {
		reader := bufio.NewReaderSize(log, 1<<16)
		for {
			line, err := reader.ReadString('\n')
			if errors.Is(err, io.EOF) {
				return
			}
			kind, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
			number, _, _ := strings.Cut(rest, " ")
			if !yield(entry{kind, parseNumber(number), rest[len(number):]}, err) || err != nil {
				return
			}
		}
	}
}

func parseNumber(digits string) uint64 {
	n, _ := strconv.ParseUint(digits, 16, 64) // a field that is absent is 0
	return n
}

func (e entry) field(key string) string {
	_, rest, _ := strings.Cut(e.fields, " "+key+"=")
	value, _, _ := strings.Cut(rest, " ")
	return value
}

func (e entry) has(key string) bool { return e.field(key) != "" }

func (e entry) word(key string) uint64 { return parseNumber(e.field(key)) }

func (e entry) list(key string) []uint64 {
	var words []uint64
	for digits := range strings.FieldsFuncSeq(e.field(key), func(r rune) bool { return r == ',' }) {
		words = append(words, parseNumber(digits))
	}
	return words
}

// triple reads an origin or a region.
func (e entry) triple(key string) (words [3]uint64) {
	copy(words[:], e.list(key))
	return words
}

// properties reads a list of names and values.
func (e entry) properties() map[uint64]uint64 {
	list := e.list("properties")
	properties := map[uint64]uint64{}
	for i := 0; i+1 < len(list); i += 2 {
		properties[list[i]] = list[i+1]
	}
	return properties
}

func (e entry) blob(key string) blob { return blob(strings.Clone(e.field(key))) }

// A blob is bytes as the log has them. It is empty if they were not saved.
type blob string

// file is the name of the file that holds the bytes, if one does.
func (b blob) file() (string, bool) { return strings.CutPrefix(string(b), "@") }

// inline is the bytes that are in the log itself.
func (b blob) inline() []byte {
	decoded, _ := hex.DecodeString(strings.TrimPrefix(string(b), "x")) // the name of a file gives none
	return decoded
}

func blobOf(bytes []byte) blob { return blob("x" + hex.EncodeToString(bytes)) }
