package capture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/data"
)

// A line is a step as text, with names given.
type line struct {
	// text is a mapping in braces.
	text    string
	step    *step
	comment bool
	// plain is set if the step has no modifiers.
	plain bool
	// lastUse is the index of the last line that needs a name which this one gives. It is past the end if the name stays.
	lastUse int
	// open counts those of its names that have not ended yet.
	open int
}

// A namer gives each thing the first free name, so that a loop in the program gives the same lines each time.
type namer struct {
	names   map[*thing]string
	numbers map[*thing]int
	// For each base name, highest is the last number given, and free has those given back, in order.
	highest map[string]int
	free    map[string][]int
}

func newNamer() *namer {
	n := &namer{names: map[*thing]string{}, numbers: map[*thing]int{}, highest: map[string]int{}, free: map[string][]int{}}
	for _, name := range reservedNames {
		n.highest[name] = 1
	}
	return n
}

func (n *namer) give(t *thing) string {
	base := t.baseName()
	key := strings.ToLower(base) // files must differ on any system
	number := n.highest[key] + 1
	if free := n.free[key]; len(free) > 0 {
		number = free[0]
		n.free[key] = free[1:]
	} else {
		n.highest[key] = number
	}
	n.numbers[t] = number
	n.names[t] = base
	if number > 1 {
		n.names[t] = fmt.Sprintf("%s-%d", base, number)
	}
	return n.names[t]
}

func (n *namer) takeBack(t *thing) {
	if n.names[t] == "" {
		return
	}
	key := strings.ToLower(t.baseName())
	at, _ := slices.BinarySearch(n.free[key], n.numbers[t])
	n.free[key] = slices.Insert(n.free[key], at, n.numbers[t])
	delete(n.names, t)
	delete(n.numbers, t)
}

// A layout turns steps into lines.
type layout struct {
	*converter
	*namer
	// zeros gives the objects that the layer has cleared their data.
	zeros bool
	lines []line
	// lastSteps has the last step that refers to each event, and givenAt the line that named each thing.
	lastSteps map[*thing]*step
	givenAt   map[*thing]int
	// paths has the names of the sources, and used every file that a line names.
	paths map[*thing]string
	used  map[string]blob
}

func (c *converter) layOut(zeros bool) *layout {
	l := &layout{
		converter: c, namer: newNamer(), zeros: zeros,
		lastSteps: map[*thing]*step{}, givenAt: map[*thing]int{}, paths: map[*thing]string{}, used: map[string]blob{},
	}
	fileNames := newNamer()
	for _, source := range c.files.sources {
		path := "kernels/" + fileNames.give(&source.thing) + source.extension
		l.paths[&source.thing] = path
		l.used[path] = source.content
	}
	for _, s := range c.steps {
		for _, t := range slices.Concat(s.waitFor, s.names) {
			if t.kind == eventKind && !s.dropped {
				l.lastSteps[t] = s
			}
		}
	}
	for _, s := range c.steps {
		s.line = 0
		l.addStep(s)
	}
	return l
}

func (l *layout) exists(t *thing) bool { return l.names[t] != "" || l.paths[t] != "" }

// lacksSomething reports whether the step needs a thing that the plan does not have at this point.
func (l *layout) lacksSomething(s *step) bool {
	isMissing := func(t *thing) bool { return t != s.makes && !l.exists(t) }
	return s.queue != nil && isMissing(s.queue) || slices.ContainsFunc(s.names, isMissing)
}

func (l *layout) addStep(s *step) {
	waitFor := slices.DeleteFunc(slices.Clone(s.waitFor), func(t *thing) bool { return !l.exists(t) })
	if s.dropped || s.verb == "wait" && len(waitFor) == 0 || s.call == "" && l.lacksSomething(s) || s.after != nil && s.after.leftOut != "" {
		return
	}
	if l.lacksSomething(s) {
		l.leaveOut(s, "it uses something that is left out of the plan, or that the program had released")
	}
	if s.leftOut != "" {
		l.lines = append(l.lines, line{text: l.text(s, waitFor), step: s, comment: true})
		return
	}
	if s.host != nil && s.content == "" && !l.exists(&s.host.thing) {
		l.addStep((&step{verb: "create-host", call: s.call}).define("name", &s.host.thing).set("size", sizeText(s.host.size)))
	}
	const never = 1 << 60
	next := line{step: s}
	for _, t := range []*thing{s.makes, s.event} {
		if t != nil && (t == s.makes || l.lastSteps[t] != nil) {
			l.give(t)
			l.givenAt[t] = len(l.lines)
			next.lastUse = never
			next.open++
		}
	}
	next.text = l.text(s, waitFor)
	next.plain = s.event == nil && s.after == nil
	l.lines = append(l.lines, next)
	for _, t := range slices.Concat(waitFor, s.names) {
		if l.names[t] != "" && (t == s.ends || l.lastSteps[t] == s) {
			l.endName(t)
		}
	}
}

// endName frees a name after the latest line.
func (l *layout) endName(t *thing) {
	giver := &l.lines[l.givenAt[t]]
	giver.open--
	if giver.open == 0 {
		giver.lastUse = len(l.lines) - 1
	}
	delete(l.givenAt, t)
	l.takeBack(t)
}

func (l *layout) name(t *thing) string { return cmp.Or(l.names[t], l.paths[t], t.baseName()) }

func (l *layout) fillIn(text string, things []*thing) string {
	var filled strings.Builder
	for _, t := range things {
		before, after, _ := strings.Cut(text, placeholder)
		filled.WriteString(before)
		filled.WriteString(l.name(t))
		text = after
	}
	return filled.String() + text
}

func (l *layout) text(s *step, waitFor []*thing) string {
	events := l.fillIn(placeholders(len(waitFor)), waitFor)
	if s.verb == "wait" {
		return "{wait: " + events + "}"
	}
	verb := s.verb
	value := l.fillIn(s.operand, s.names)
	if s.operand == "" {
		value = l.fillIn(s.keys, s.names)
		switch {
		case s.content != "" && s.checks:
			value += ", want: " + l.contentText(s)
		case s.content != "":
			value += ", data: " + l.contentText(s)
		case s.cleared && l.zeros:
			value += ", data: 0"
		case s.host != nil && s.leftOut == "":
			verb = "copy"
			value += ", to: " + l.name(&s.host.thing)
		}
		value = "{" + value + "}"
	}
	text := "{" + verb + ": " + value
	if s.queue != nil {
		text += ", queue: " + l.name(s.queue)
	}
	if s.sync != syncWait {
		text += ", sync: " + s.sync
	}
	if len(waitFor) > 0 {
		text += ", wait-for: " + events
	}
	if l.names[s.event] != "" {
		text += ", id: " + l.name(s.event)
	}
	if s.after != nil {
		text += ", label: " + quoteLiterally("Check "+l.name(&s.object.thing)+" after "+s.kernel)
	}
	return text + "}"
}

func (l *layout) contentText(s *step) string {
	t := s.contentType
	size := l.files.size(s.content)
	switch {
	case s.object.isImage():
		t = s.object.format.Scalar()
	case t.Name == "" && !s.checks:
		t = s.object.firstType
	}
	if t.Name != "" && size%t.ScalarSize != 0 {
		t = data.Type{}
	}
	short := l.files.shorten(s.content)
	name, inFile := short.file()
	if !inFile {
		return inlineText(short.inline(), t)
	}
	path := "data/" + name + ".bin"
	l.used[path] = short
	if t.Name == "" || !s.checks || s.object.isImage() {
		return "{file: " + path + "}"
	}
	return "{type: " + t.Name + ", file: " + path + "}"
}
