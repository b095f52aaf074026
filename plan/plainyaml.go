package plan

import "strings"

// plainReader reads the small part of YAML in which clplan prints plans, ten times as fast as the full parser: indented
// mappings and lists, {...} and [...] on one line, and bare words. It gives up on anything else, mistakes included,
// and the full parser then reads the whole text. Tests hold the two to the same values and positions.
type plainReader struct {
	source *source
	// line and column count from 0. Only ASCII is read, so a column is a byte.
	line, column int
	text         string
	depth        int
	gaveUp       bool
	// open holds the keys and items of the collections that are being read, so that each is allocated once.
	openKeys, openItems []Value
}

// parsePlain reports false if the text needs the full parser.
func parsePlain(src *source) (Value, bool) {
	const usualKeys, usualItems = 24, 48
	r := plainReader{source: src, line: -1, openKeys: make([]Value, 0, usualKeys), openItems: make([]Value, 0, usualItems)}
	r.nextLine()
	if r.column != 0 || !r.atKey() {
		return Value{}, false
	}
	root := r.block()
	return root, !r.gaveUp && r.column == endOfText
}

// endOfText is the column after the last line. It ends every block, as any smaller indentation does.
const endOfText = -1

// nextLine goes to the first character of the next line that is not empty.
func (r *plainReader) nextLine() {
	for r.line++; r.line < len(r.source.lines); r.line++ {
		r.text = r.source.lines[r.line]
		if r.text != "" {
			r.column = len(r.text) - len(strings.TrimLeft(r.text, " "))
			return
		}
	}
	r.text = ""
	r.column = endOfText
}

func (r *plainReader) rest() string { return r.text[max(r.column, 0):] }

func (r *plainReader) pos() Pos { return Pos{r.source, r.line + 1, r.column + 1} }

func (r *plainReader) skip(prefix string) bool {
	found := strings.HasPrefix(r.rest(), prefix)
	if found {
		r.column += len(prefix)
	}
	return found
}

func (r *plainReader) require(holds bool) { r.gaveUp = r.gaveUp || !holds }

func (r *plainReader) atKey() bool {
	return strings.HasPrefix(r.rest()[wordLength(r.rest()):], ":")
}

// block reads an indented list or mapping, or else a value that ends its line.
func (r *plainReader) block() Value {
	indent := r.column
	switch {
	case strings.HasPrefix(r.rest(), "- "):
		return r.collect(list, func() bool {
			r.require(r.skip("- "))
			r.addItem(r.block())
			return r.column >= indent && r.isAt(indent)
		})
	case r.atKey():
		return r.collect(mapping, func() bool {
			r.addItem(r.blockValue(indent))
			return r.column >= indent && r.isAt(indent)
		})
	}
	return r.lastInLine()
}

// isAt gives up on a line that is indented further, which may go on with the last one.
func (r *plainReader) isAt(indent int) bool {
	r.require(r.column == indent)
	return !r.gaveUp
}

// blockValue reads what follows a key and its colon.
func (r *plainReader) blockValue(indent int) Value {
	if r.skip(" ") {
		return r.lastInLine()
	}
	r.require(r.rest() == "")
	r.nextLine()
	r.require(r.column > indent)
	return r.block()
}

func (r *plainReader) lastInLine() Value {
	v := r.flow()
	r.require(r.rest() == "")
	r.nextLine()
	return v
}

func (r *plainReader) flow() Value {
	var of kind
	var closer string
	switch {
	case strings.HasPrefix(r.rest(), "{"):
		of = mapping
		closer = "}"
	case strings.HasPrefix(r.rest(), "["):
		of = list
		closer = "]"
	default:
		return r.word()
	}
	pos := r.pos()
	r.column++
	v := r.collect(of, func() bool {
		r.require(of == list || r.skip(" "))
		r.addItem(r.flow())
		return r.skip(", ")
	})
	r.require(r.skip(closer))
	v.pos = pos
	return v
}

// collect reads items for as long as readItem reports that more follow. It reads a mapping's keys and their colons itself.
func (r *plainReader) collect(of kind, readItem func() (more bool)) Value {
	v := Value{kind: of, pos: r.pos()}
	firstKey := len(r.openKeys)
	firstItem := len(r.openItems)
	r.depth++
	r.require(r.depth < maxDepth)
	for more := true; more && !r.gaveUp; {
		if of == mapping {
			r.addKey(firstKey)
		}
		more = readItem()
	}
	r.depth--
	v.keys = append(v.keys, r.openKeys[firstKey:]...)
	v.items = append(v.items, r.openItems[firstItem:]...)
	r.openKeys = r.openKeys[:firstKey]
	r.openItems = r.openItems[:firstItem]
	return v
}

func (r *plainReader) addItem(v Value) { r.openItems = append(r.openItems, v) }

func (r *plainReader) addKey(first int) {
	const mostKeys = 64 // the search for a duplicate is slow for more
	key := r.word()
	r.require(r.skip(":") && len(r.openKeys)-first < mostKeys)
	for i := first; i < len(r.openKeys); i++ {
		r.require(r.openKeys[i].written != key.written)
	}
	r.openKeys = append(r.openKeys, key)
}

func (r *plainReader) word() Value {
	const longest = 1000 // YAML allows a key 1,024 characters
	pos := r.pos()
	word := r.rest()[:wordLength(r.rest())]
	r.require(word != "" && len(word) < longest && !strings.EqualFold(word, "null"))
	r.column += len(word)
	return scalar(word, pos)
}

// wordLength measures the word that a text starts with. It has letters, digits and _./+- only, and starts with a letter, a digit or a negative number.
func wordLength(text string) int {
	for i := range len(text) {
		c := text[i]
		switch {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9':
		case i > 0 && (c == '_' || c == '.' || c == '/' || c == '+' || c == '-'):
		case c == '-' && len(text) > 1 && '0' <= text[1] && text[1] <= '9':
		default:
			return i
		}
	}
	return len(text)
}
