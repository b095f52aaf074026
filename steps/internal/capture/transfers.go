package capture

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/data"
	"github.com/clplan/clplan/steps/internal/pixel"
)

// setStretch adds an offset and a size, unless they are the defaults.
func setStretch(s *step, o *object, offset, size uint64) {
	s.setNumber("offset", offset)
	if offset+size != o.extent[0] {
		s.set("size", sizeText(size))
	}
	s.contentType = o.typeOf(offset | size)
}

// setWhere adds the part of an object that a call names. pitchKey takes the buffer's pitch in a *Rect call.
func setWhere(k *call, o *object, pitchKey string) {
	s := k.step
	origin := k.triple("origin")
	region := k.triple("region")
	switch {
	case !k.has("region"):
		setStretch(s, o, k.word("offset"), k.word("size"))
	case !o.isImage():
		s.setList("origin", origin[:]...).set("region", listText(region[:]))
		s.setPitch(pitchKey, cmp.Or(k.word("row"), region[0]), k.word("slice"))
		s.contentType = o.typeOf(origin[0] | region[0] | k.word("row"))
	case origin != [3]uint64{} || region != o.extent:
		s.setList("origin", origin[:o.dimensions]...).set("region", listText(region[:o.dimensions]))
	}
}

// typeOf is the type of an object's numbers, if a stretch with this alignment holds whole ones.
func (o *object) typeOf(alignment uint64) data.Type {
	if o.lastType.Name == "" || alignment%uint64(o.lastType.ScalarSize) != 0 {
		return data.Type{}
	}
	return o.lastType
}

// setHostPitch adds the pitch of the program's memory, unless its rows are tightly packed.
func (c *converter) setHostPitch(k *call, o *object, region [3]uint64) {
	width := region[0] * o.unit
	row := cmp.Or(k.word("host-row"), width)
	slice := k.word("host-slice")
	if slice == row*region[1] && region[2] > 1 {
		slice = 0
	}
	switch {
	case o.isImage() && (row%o.unit != 0 || slice%o.unit != 0):
		c.notes.add(k.kind, k.step, "the pitch is not a multiple of the pixel size, so the replay packs the rows tightly")
	case row != width || slice != 0:
		k.step.setPitch("pitch", row, slice)
	}
}

func (c *converter) read(k *call) {
	o := c.object(k.word("object"))
	c.enqueue(k, "read").setName("from", &o.thing)
	setWhere(k, o, "from-pitch")
	size := k.word("size")
	if k.has("region") {
		region := k.triple("region")
		c.setHostPitch(k, o, region)
		rows := cmp.Or(k.word("host-row"), region[0]*o.unit) * region[1]
		size = max(rows, k.word("host-slice")) * max(region[2], 1)
		if o.dimensions == 2 && k.word("host-slice") != 0 { // an array of rows
			size = k.word("host-slice") * region[1]
		}
	}
	c.expectResult(k, o, k.word("host"), size)
}

// expectResult prepares a read for its want, and for the chance that it gets none.
func (c *converter) expectResult(k *call, o *object, host, size uint64) {
	key := [2]uint64{host, size}
	if c.hosts[key] == nil {
		c.hosts[key] = &hostMemory{thing{kind: "host"}, size}
	}
	k.step.host = c.hosts[key]
	k.step.object = o
	k.step.checks = true
	c.waiting[k.number] = k
	c.noteMappedHost(k, host)
}

func (c *converter) write(k *call) {
	o := c.object(k.word("object"))
	c.enqueue(k, "write").setName("to", &o.thing)
	setWhere(k, o, "to-pitch")
	if k.has("region") {
		c.setHostPitch(k, o, k.triple("region"))
	}
	c.takeSource(k, o, k.word("host"))
}

func (c *converter) takeSource(k *call, o *object, host uint64) {
	if !k.has("data") {
		c.leaveOut(k.step, "its source was not readable memory")
	}
	c.setData(k.step, o, k.blob("data"))
	if k.has("being-filled") || k.has("gated") {
		c.waiting[k.number] = k
	}
	c.noteMappedHost(k, host)
}

func (c *converter) noteMappedHost(k *call, host uint64) {
	// A program that stages its data has few mappings.
	const mostSearched = 64
	if len(c.mappings) > mostSearched {
		return
	}
	for _, m := range c.mappings {
		if m.pointer != 0 && host-m.pointer < m.size {
			c.notes.add(k.kind, k.step, "its host memory was a mapping; the replay moves the same bytes through ordinary memory")
			return
		}
	}
}

// takeData gives a command the bytes that its host memory held once it was complete.
func (c *converter) takeData(k *call, content blob) {
	if content == "" {
		return
	}
	delete(c.waiting, k.number)
	switch m := c.mappings[k.number]; {
	case m != nil:
		m.first = content
	case k.step.verb == "read" || k.step.verb == "write" && k.step.content != "":
		k.step.content = content
	}
}

func (c *converter) noteMissingData(k *call) {
	switch {
	case k.step.leftOut != "":
	case k.step.verb == "read":
		c.notes.add(k.kind, k.step, "the program never had the result, or overwrote it first, so the replay reads without checking")
	case k.has("being-filled"):
		c.notes.add(k.kind, k.step, "a pending read was filling its source, and those bytes were not seen, so the replay may write other data")
	}
}

func (c *converter) copy(k *call) {
	from := c.object(k.word("from"))
	to := c.object(k.word("to"))
	s := c.enqueue(k, "copy").setName("from", &from.thing).setName("to", &to.thing)
	region := k.triple("region")
	isRect := strings.HasSuffix(k.kind, "Rect")
	dimensions := max(from.dimensions, to.dimensions)
	for i, side := range []string{"from", "to"} {
		origin := k.triple(side + "-origin")
		s.setNumber(side+"-offset", k.word(side+"-offset"))
		if isRect {
			s.setList(side+"-origin", origin[:]...).setPitch(side+"-pitch", k.word(side+"-row"), k.word(side+"-slice"))
		} else {
			s.setList(side+"-origin", origin[:[]*object{from, to}[i].dimensions]...)
		}
	}
	switch {
	case isRect:
		s.set("region", listText(region[:]))
	case k.has("region"):
		s.set("region", listText(region[:dimensions]))
	default:
		s.set("size", sizeText(k.word("size")))
	}
	passOnType(from, to)
}

func passOnType(from, to *object) {
	if from.isImage() {
		to.lastType = from.format.Scalar()
	} else {
		to.lastType = cmp.Or(from.lastType, to.lastType)
	}
}

func (c *converter) fill(k *call) {
	o := c.object(k.word("object"))
	s := c.enqueue(k, "fill").setName("to", &o.thing)
	setWhere(k, o, "")
	if !o.isImage() {
		s.set("data", hexText(c.files.bytes(k.blob("pattern"))))
		return
	}
	stored, exact := storedColour(o.format, k.blob("colour").inline())
	if !exact {
		c.notes.add(k.kind, s, "the colour lies between two that the image can hold, and the replay passes the nearer one")
	}
	s.set("data", hexText(stored))
}

// storedColour is the pixel that a fill leaves. exact says whether the replay will pass the same colour.
func storedColour(format pixel.Format, colour []byte) (stored []byte, exact bool) {
	colour = append(colour, make([]byte, 16)...)
	var p pixel.Pixel
	fields := format.Fields()
	components := make([]int, len(fields))
	for i, field := range fields {
		components[i] = max(strings.IndexByte("RGBA", field.Name), 0)
		code := channelCode(format, field, binary.LittleEndian.Uint32(colour[4*components[i]:]))
		word := p[field.Shift/32*4:]
		binary.LittleEndian.PutUint32(word, binary.LittleEndian.Uint32(word)|code&(math.MaxUint32>>(32-field.Bits))<<(field.Shift%32))
	}
	passed := append(format.Colour(&p), make([]byte, 16)...)
	differs := func(component int) bool { return !slices.Equal(passed[4*component:][:4], colour[4*component:][:4]) }
	return p[:min(format.Size, int64(len(p)))], !slices.ContainsFunc(components, differs)
}

// channelCode converts one component of a colour as OpenCL does.
func channelCode(format pixel.Format, field pixel.Field, bits uint32) uint32 {
	value := float64(math.Float32frombits(bits))
	largest := float64(format.Largest(field))
	switch format.Class() {
	case pixel.Unsigned:
		return min(bits, format.Largest(field))
	case pixel.Signed:
		most := int32(format.Largest(field) >> 1)
		return uint32(min(max(int32(bits), -most-1), most))
	case pixel.Half:
		return uint32(format.Scalar().FromFloat(value))
	case pixel.Float:
		return bits
	}
	if math.IsNaN(value) {
		return 0
	}
	if format.Class() == pixel.Snorm {
		return uint32(int32(math.RoundToEven(min(max(value, -1), 1) * largest)))
	}
	value = min(max(value, 0), 1)
	if format.IsSRGB() && field.Name != 'A' {
		value = toSRGB(value)
	}
	return uint32(math.RoundToEven(value * largest))
}

func toSRGB(linear float64) float64 {
	if linear < 0.0031308 {
		return 12.92 * linear
	}
	return 1.055*math.Pow(linear, 1/2.4) - 0.055
}

func (c *converter) migrate(k *call) {
	var things []*thing
	for _, handle := range k.list("objects") {
		things = append(things, &c.object(handle).thing)
	}
	c.enqueueMigration(k, things)
}

func (c *converter) enqueueMigration(k *call, things []*thing) {
	s := c.enqueue(k, "migrate").setNames("objects", things)
	if flags := k.word("flags") & 3; flags != 0 {
		s.set("flags", [...]string{1: "[HOST]", 2: "[CONTENT_UNDEFINED]", 3: "[HOST, CONTENT_UNDEFINED]"}[flags])
	}
}

type mapping struct {
	thing
	of          *object
	access      device.MapFlags
	contentType data.Type
	// pointer and size are the host memory of a mapping of a buffer.
	pointer, size uint64
	// first is what it held once the map was complete.
	first blob
}

var accessNames = map[device.MapFlags]string{
	device.MapRead: "read", device.MapWrite: "write", device.MapRead | device.MapWrite: "read-write", device.MapWriteInvalidate: "write-invalidate",
}

func (c *converter) mapObject(k *call) {
	m := &mapping{thing: thing{kind: "mapped"}, of: c.object(k.word("object")), size: k.word("size")}
	m.access = cmp.Or(device.MapFlags(k.word("flags")), device.MapRead|device.MapWrite)
	if k.has("pointer") {
		m.of = c.allocationAt(k.word("pointer"))
	}
	s := c.enqueue(k, "map").setName("object", &m.of.thing).define("as", &m.thing)
	if k.has("pointer") {
		setStretch(s, m.of, k.word("pointer")-m.of.address, m.size)
	} else {
		setWhere(k, m.of, "")
	}
	s.set("access", cmp.Or(accessNames[m.access], "invalid"))
	m.contentType = s.contentType
	k.onSuccess = func() {
		m.pointer = k.returned.word("pointer")
		c.mappings[k.number] = m
		c.waiting[k.number] = k
	}
}

// checkMapping wants what the program could read through a mapping.
func (c *converter) checkMapping(m *mapping) {
	if m.first != "" && m.access&device.MapRead != 0 {
		c.addCheck("read", m.of, m.first).setName("from", &m.thing).contentType = m.contentType
	}
}

// addCheck appends a check that is no call of the program's.
func (c *converter) addCheck(verb string, o *object, want blob) *step {
	s := c.addOwn(verb)
	s.object = o
	s.content = want
	s.contentType = o.typeOf(o.extent[0])
	s.checks = true
	return s
}

func (c *converter) unmap(k *call) {
	m := c.mappings[k.word("map")]
	if m == nil {
		c.notes.add(k.kind, c.enqueueMarker(k), "the pointer is not that of a recorded mapping, so a marker takes its place")
		return
	}
	delete(c.mappings, k.word("map"))
	delete(c.waiting, k.word("map"))
	c.checkMapping(m)
	if last := k.blob("data"); last != "" && last != m.first {
		written := c.addOwn("write").setName("to", &m.thing)
		written.call = "a write through a mapping"
		written.contentType = m.contentType
		c.setData(written, m.of, last)
	}
	s := c.enqueue(k, "unmap").of(&m.thing)
	s.ends = &m.thing
	if k.word("gated") != 0 && m.access.Writes() {
		c.notes.add(k.kind, s, "a user event was unset; if the program wrote to the mapping after this call, the replay lacks that data")
	}
}
