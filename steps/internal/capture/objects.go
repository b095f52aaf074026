package capture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/report"
	"github.com/clplan/clplan/steps/internal/pixel"
)

// unknownKind is that of a handle which the log has not seen made, or has seen released. No step makes such a thing.
const unknownKind = "unknown"

type queue struct{ thing }

func (c *converter) queue(handle uint64) *queue {
	return cmp.Or(c.queues[handle], &queue{thing{kind: unknownKind}})
}

func (c *converter) object(handle uint64) *object {
	if o := c.objects[handle]; o != nil {
		return o
	}
	return &object{thing: thing{kind: unknownKind}, unit: 1}
}

func (c *converter) createContext(k *call) { delete(c.contexts, k.result()) }

func (c *converter) createQueue(k *call) {
	const (
		queueProperties                 = 0x1093
		outOfOrder, profiling, onDevice = 1, 2, 4
	)
	properties := k.properties()
	flags := k.word("flags") | properties[queueProperties]
	delete(properties, queueProperties)
	q := &queue{thing{kind: "q", references: 1}}
	c.queues[k.result()] = q
	s := c.add(k, "create-queue").define("name", &q.thing)
	if flags&onDevice != 0 {
		s.set("on-device", "true")
	} else {
		if flags&outOfOrder != 0 {
			s.set("out-of-order", "true")
		}
		if flags&profiling == 0 {
			s.set("profiling", "false")
		}
	}
	if len(properties) > 0 {
		c.notes.add(k.kind, s, "a plan cannot say some of its properties, so the replay's queue lacks them")
	}
	if k.status() == 0 {
		s.setNumber("device", uint64(c.deviceNumber(k)))
	}
}

// deviceNumber counts a queue's device among those that its context has used.
func (c *converter) deviceNumber(k *call) int {
	context := k.word("context")
	if c.contexts[context] == nil && c.deviceCount > 0 {
		c.notes.say("The program used more than one context, and the replay uses one for all.")
	}
	if !slices.Contains(c.contexts[context], k.word("device")) {
		c.contexts[context] = append(c.contexts[context], k.word("device"))
	}
	used := report.Device{Name: c.deviceText(k, "name"), Driver: c.deviceText(k, "driver"), Platform: c.deviceText(k, "platform")}
	if c.deviceCount == 0 {
		c.device = used
	} else if used != c.device {
		c.notes.say("The program also used %s (%s). The replay makes those calls on the devices that it is given.", used.Name, used.Platform)
	}
	c.deviceCount = max(c.deviceCount, len(c.contexts[context]))
	return slices.Index(c.contexts[context], k.word("device"))
}

func (c *converter) deviceText(k *call, key string) string {
	return strings.TrimSpace(c.files.text(k.blob(key)))
}

func (c *converter) retainQueue(k *call) { c.queue(k.word("handle")).references++ }

func (c *converter) releaseQueue(k *call) {
	q := c.queue(k.word("handle"))
	q.references--
	if q.references == 0 {
		c.add(k, "release").of(&q.thing).ends = &q.thing
		delete(c.queues, k.word("handle"))
	}
}

func (c *converter) retainObject(k *call) {
	o := c.object(k.word("handle"))
	o.references++
	c.add(k, "retain").of(&o.thing)
}

func (c *converter) releaseObject(k *call) {
	o := c.object(k.word("handle"))
	if k.word("handle") == 0 { // which the driver refuses
		return
	}
	o.references--
	s := c.add(k, "release").of(&o.thing)
	if o.references == 0 {
		s.ends = &o.thing
		delete(c.objects, k.word("handle"))
	}
}

func (c *converter) setDestructorCallback(k *call) {
	c.add(k, "callback").setName("on", &c.object(k.word("object")).thing)
}

// fixedAnswers are the queries whose answers OpenCL fixes, whatever the device.
var fixedAnswers = map[uint64]string{0x1102: "MEM_SIZE", 0x1108: "MEM_OFFSET", 0x1114: "IMAGE_WIDTH", 0x1115: "IMAGE_HEIGHT"}

// query adds a step only for the first time that a question is asked.
func (c *converter) query(k *call) {
	o := c.objects[k.word("object")]
	name := fixedAnswers[k.word("name")]
	if o == nil || name == "" || !k.returned.has("answer") || o.isImage() != strings.HasPrefix(name, "IMAGE") {
		return
	}
	if slices.Contains(o.asked, name) {
		return
	}
	o.asked = append(o.asked, name)
	c.add(k, "query").setName("of", &o.thing).set("name", name).set("want", fmt.Sprint(k.returned.word("answer")))
}

func (c *converter) createBuffer(k *call) {
	o := &object{thing: thing{kind: "buffer"}, extent: [3]uint64{k.word("size"), 1, 1}, unit: 1}
	s := c.add(k, "create-buffer").define("name", &o.thing).set("size", sizeText(k.word("size")))
	s.setNumber("offset", k.word("offset"))
	c.finishObject(k, o)
}

func (c *converter) createImage(k *call) {
	const firstImageType = 0x10F1
	kind := device.Image2D
	if k.has("type") {
		kind = device.ImageType(k.word("type") - firstImageType)
	} else if k.has("depth") {
		kind = device.Image3D
	}
	format, named := formatOf(k.list("format"))
	if !named || kind < 0 || int(kind) >= len(device.ImageTypeNames()) || k.word("levels") != 0 {
		c.leaveOut(c.add(k, "create-image"), "a plan cannot say this format, this type or mipmaps")
		return
	}
	size := []uint64{k.word("width"), k.word("height"), k.word("depth")}[:kind.Dimensions()]
	if strings.HasSuffix(kind.String(), "array") {
		size[len(size)-1] = k.word("layers")
	}
	o := &object{thing: thing{kind: "image"}, extent: [3]uint64{1, 1, 1}, dimensions: len(size)}
	o.unit = cmp.Or(k.returned.word("unit"), uint64(format.PixelSize()))
	o.format = pixel.Format{Format: format, Size: int64(o.unit)}
	copy(o.extent[:], size)
	s := c.add(k, "create-image").define("name", &o.thing).set("size", listText(size)).set("format", format.String())
	if kind != device.Image2D {
		s.set("type", kind.String())
	}
	c.setHostPitch(k, o, o.extent)
	c.finishObject(k, o)
}

// formatOf names a cl_image_format.
func formatOf(codes []uint64) (device.Format, bool) {
	orders, types := device.FormatNames()
	for _, order := range orders {
		for _, channelType := range types {
			format := device.Format{Order: order, Type: channelType}
			if own := format.Codes(); slices.Equal(codes, []uint64{uint64(own[0]), uint64(own[1])}) {
				return format, true
			}
		}
	}
	return device.Format{}, false
}

// finishObject adds what buffers and images share: the flags, the parent and the first contents.
func (c *converter) finishObject(k *call, o *object) {
	const kernelAccess = device.ReadWrite | device.ReadOnly | device.WriteOnly
	s := k.step
	o.references = 1
	o.flags = device.MemFlags(k.word("flags"))
	setFlags(s, o.flags)
	switch {
	case k.word("parent") != 0:
		parent := c.object(k.word("parent"))
		s.setName("of", &parent.thing)
		if !o.flags.Any(kernelAccess) {
			o.flags |= parent.flags & kernelAccess
		}
	case k.returned.has("data"):
		c.setData(s, o, k.returned.blob("data"))
	default:
		s.cleared = true
	}
	if k.has("properties") {
		c.notes.add(k.kind, s, "a plan cannot say its properties, so the replay's object lacks them")
	}
	c.objects[k.result()] = o
}

func setFlags(s *step, flags device.MemFlags) {
	if flags != 0 {
		s.set("flags", "["+strings.ReplaceAll(flags.String(), "|", ", ")+"]")
	}
}

func sizeText(size uint64) string {
	switch {
	case size == 0:
	case size%(1<<20) == 0:
		return fmt.Sprintf("%dMiB", size>>20)
	case size%(1<<10) == 0:
		return fmt.Sprintf("%dKiB", size>>10)
	}
	return fmt.Sprint(size)
}

// createSampler keeps the sampler as the text of a kernel's argument.
func (c *converter) createSampler(k *call) {
	const (
		normalizedKey, addressKey, filterKey = 0x1152, 0x1153, 0x1154
		clamp, nearest                       = 0x1132, 0x1140
	)
	addresses := map[uint64]string{0x1130: "NONE", 0x1131: "CLAMP_TO_EDGE", clamp: "CLAMP", 0x1133: "REPEAT", 0x1134: "MIRRORED_REPEAT"}
	filters := map[uint64]string{nearest: "NEAREST", 0x1141: "LINEAR"}
	state := map[uint64]uint64{normalizedKey: 1, addressKey: clamp, filterKey: nearest}
	if k.has("filter") {
		state = map[uint64]uint64{normalizedKey: k.word("normalized"), addressKey: k.word("address"), filterKey: k.word("filter")}
	}
	for key, value := range k.properties() {
		state[key] = value
	}
	if len(state) > 3 {
		c.notes.add(k.kind, nil, "a plan cannot say some of its properties, so the replay's sampler lacks them")
	}
	c.samplers[k.result()] = fmt.Sprintf("{sampler: {filter: %s, address: %s, normalized: %t}}",
		filters[state[filterKey]], addresses[state[addressKey]], state[normalizedKey] != 0)
}
