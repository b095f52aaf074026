// Package generate writes random plans that lean towards where drivers break. Each verb has a line in actions, and a
// function that picks interesting values for it. These follow just enough of a plan's state to make most steps
// valid. The judge is the language's checker: what that refuses is dropped.
//
// People cite a plan by its seed and number. Any change to the order in which random numbers are drawn changes all plans.
package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/edit"
)

// DataSeed is the seed that generated plans run with: run's default, so that a
// saved plan needs no flag. Their names differ, and so does their data.
const DataSeed = 1

// Generator decides which plans there are. The same values always give the same plans.
type Generator struct {
	Language *edit.Language
	Seed     uint64
	Device   device.Info
	// Readable and Writable are the formats that kernels can read, and write, in each type of image.
	Readable, Writable map[device.ImageType][]device.Format
	// Verbs narrows the choice of steps, unless it is empty.
	Verbs []string
	// Others are the devices that join Device in some plans.
	Others []device.Info
	// Memory is the most that a plan's [Footprint] may be. Less than LeastMemory counts as that.
	Memory int64
}

// action adds a step, with those that it needs around it, or nothing if no object suits it.
type action struct {
	verb   string
	weight int
	add    func(*builder)
	// enqueues is set if it can do without the host waiting.
	enqueues bool
}

func actions() []action {
	return []action{
		{"create-image", 4, (*builder).createImage, false},
		{"create-buffer", 4, (*builder).createBuffer, false},
		{"create-svm", 1, (*builder).createSVM, false},
		{"create-usm", 1, (*builder).createUSM, false},
		{"create-host", 1, (*builder).createHost, false},
		{"create-queue", 1, (*builder).createQueue, false},
		{"write", 8, (*builder).write, true},
		{"read", 8, (*builder).read, true},
		{"copy", 16, (*builder).copy, true},
		{"fill", 6, (*builder).fill, true},
		{"map-write", 4, (*builder).mapWrite, false},
		{"map-read", 4, (*builder).mapRead, false},
		{"map", 3, (*builder).holdMapping, false},
		{"unmap", 3, (*builder).unmapOne, false},
		{"kernel-write", 8, (*builder).kernelWrite, true},
		{"kernel-read-verify", 8, (*builder).kernelRead, true},
		{"kernel-copy", 14, (*builder).kernelCopy, true},
		{"kernel", 2, (*builder).ownKernel, false},
		{"verify", 2, (*builder).verifyPart, false},
		{"release", 2, (*builder).release, false},
		{"overlap", 1, (*builder).overlap, false},
		{"create-event", 2, (*builder).holdBehindEvent, false},
		{"set-event", 0, (*builder).holdBehindEvent, false},
		{"wait", 1, (*builder).waitForSome, false},
		{"flush", 1, (*builder).flush, true},
		{"finish", 1, (*builder).finishOne, false},
		{"barrier", 1, (*builder).barrierOne, true},
		{"marker", 2, (*builder).marker, true},
		{"timestamps", 2, (*builder).timestamps, false},
		{"callback", 2, (*builder).callback, true},
		{"callback", 1, (*builder).callbackThatSets, false},
		{"callback", 1, (*builder).callbackThatReleases, false},
		{"migrate", 3, (*builder).migrate, true},
		{"query", 3, (*builder).query, true},
		{"retain", 2, (*builder).retain, false},
		{"release", 1, (*builder).releaseHandle, false},
		{"group", 1, (*builder).group, false},
		{"threads", 1, (*builder).threads, false},
		{"kernel", 2, (*builder).followPointers, false},
		{"build", 0, (*builder).buildAndLaunch, false},
	}
}

// Verbs lists the verbs that plans are made of.
func Verbs() (verbs []string) {
	for _, a := range actions() {
		if !slices.Contains(verbs, a.verb) {
			verbs = append(verbs, a.verb)
		}
	}
	return verbs
}

var objectVerbs = []string{"create-image", "create-buffer", "create-svm", "create-usm"}

// holderVerbs are of no use without commands to hold, or to wait for.
var holderVerbs = []string{"overlap", "wait", "group", "threads"}

// allows lets a narrowed search still create what it needs, unless it says which kinds of object.
func (g *Generator) allows(verb string) bool {
	named := func(verb string) bool { return slices.Contains(g.Verbs, verb) }
	if slices.Contains(objectVerbs, verb) && !slices.ContainsFunc(objectVerbs, named) {
		return true
	}
	movesData := func(verb string) bool { return slices.Contains([]string{"write", "read", "copy", "fill"}, verb) }
	if verb == "write" && slices.ContainsFunc(holderVerbs, named) && !slices.ContainsFunc(g.Verbs, movesData) {
		return true
	}
	partner := map[string]string{"map": "unmap", "create-event": "set-event"}[verb]
	return len(g.Verbs) == 0 || named(verb) || named(partner) || verb == "create-host" || verb == "create-queue"
}

// CanCreate reports whether the device has any of the objects that Verbs allows. If not, there are no plans.
func (g *Generator) CanCreate() bool {
	return g.allows("create-buffer") || g.allows("create-image") && len(g.formats(device.Image2D)) > 0 ||
		g.allows("create-svm") && g.Device.SharesMemory(0) || g.allows("create-usm") && g.usmKinds() != nil
}

type writtenStep struct {
	section string
	node    edit.Node
}

// builder is one plan in the making.
type builder struct {
	*Generator
	*rand.Rand
	// plan gets its steps from written, once they are all there.
	plan    edit.Plan
	written []writtenStep
	schedule
	limits
	number  int
	section string
	actions []action
	objects []*object
	names   int
	// programs are executables, and retained has a name for each spare reference.
	programs, retained []string
	// commonKind is the type and format of many images, so that they can be copied and given to kernels.
	commonKind imageKind
	hasKernels bool
	// How often objects have flags, steps do not wait, and places are the whole object, in percent.
	flagsPercent, asyncPercent, wholePercent int
}

// Plan returns the plan with a number. It is valid, but the device may yet skip it.
func (g *Generator) Plan(number int) edit.Plan {
	random := g.random(number)
	attempt := g.attempt(random, number)
	p := attempt
	for {
		wrong, mendable := p.WrongSteps(attempt)
		switch {
		case !mendable || Footprint(p) > g.budget():
			attempt = g.attempt(random, number)
			p = attempt
		case len(wrong) == 0:
			return p
		default: // a step goes as a whole, with all that it holds
			p.Steps = slices.DeleteFunc(slices.Clone(p.Steps), func(s edit.Step) bool { return s.Holds(wrong...) })
		}
	}
}

func (g *Generator) random(number int) *rand.Rand {
	return rand.New(rand.NewPCG(g.Seed, uint64(number)))
}

func (g *Generator) attempt(random *rand.Rand, number int) edit.Plan {
	b := &builder{Generator: g, Rand: random, number: number, section: edit.Setup, schedule: schedule{queues: []*queue{{name: "default"}}}}
	b.plan.Language = g.Language
	b.plan.Head = edit.Map("name", edit.Text(fmt.Sprintf("fuzz-%d-%d", g.Seed, number)))
	b.chooseStyle(number)
	if b.chance(12) {
		b.plan = b.plan.WithLoops(b.between(2, 4))
	}
	if b.chance(10) {
		b.plan.Head = b.plan.Head.With("prove-writes", edit.Text("true"))
	}
	for b.asyncPercent > 0 && len(b.queues) < 3 && b.chance(65) {
		b.createQueue()
	}
	b.addOtherDevices()
	b.approachLimits()
	objects := 1 + b.IntN(4)
	for tries := 0; len(b.objects) < objects && tries < 20; tries++ {
		b.act(func(a action) bool {
			return slices.Contains(objectVerbs, a.verb) || a.verb == "create-host" && tries > 0
		})
	}
	if len(b.objects) == 0 && b.allows("create-buffer") {
		b.createBuffer()
	}
	b.section = edit.Looped
	length := len(b.written) + 3 + b.IntN(14)
	buildAt := -1
	if b.hasPrograms(number) {
		buildAt = b.IntN(3)
	}
	for tries := 0; tries <= buildAt || len(b.written) < length && tries < 60; tries++ {
		if tries == buildAt {
			b.buildAndLaunch()
		}
		b.act(func(action) bool { return true })
	}
	failsEvent := b.failsEvent(number)
	b.verifyWindows()
	b.verifyAll(failsEvent)
	if failsEvent {
		b.failEvent()
	}
	for _, step := range b.written {
		b.plan.Add(step.section, step.node)
	}
	return b.plan
}

// chooseStyle leaves some features out of each plan, so that the others meet more often.
func (b *builder) chooseStyle(number int) {
	b.flagsPercent = pick(b, 0, 30, 70)
	b.asyncPercent = pick(b, 0, 0, 40, 90)
	b.wholePercent = pick(b, 5, 25, 60)
	for _, a := range actions() {
		if b.allows(a.verb) && (len(b.Verbs) > 0 || b.chance(75)) {
			b.actions = append(b.actions, a)
		}
	}
	b.hasKernels = slices.ContainsFunc(kernelVerbs, b.allows) && b.Device.Properties.Bools["compiler_available"] && (len(b.Verbs) > 0 || b.chance(20))
	b.commonKind = b.anyKind(b.Rand)
	if b.hasKernels {
		b.commonKind = b.kernelKind(number)
	}
}

// act takes one of the plan's actions for which suits holds.
func (b *builder) act(suits func(action) bool) {
	weighted := make([]int, 0, 256) // indexes into actions
	for i, a := range b.actions {
		if suits(a) && (b.hasKernels || !slices.Contains(kernelVerbs, a.verb)) {
			for range a.weight {
				weighted = append(weighted, i)
			}
		}
	}
	if len(weighted) > 0 {
		b.actions[pick(b, weighted...)].add(b)
	}
}

func (b *builder) add(step edit.Node) { b.written = append(b.written, writtenStep{b.section, step}) }

func (b *builder) newName(stem string) string {
	b.names++
	return fmt.Sprint(stem, b.names)
}

// verifyAll checks every byte of every object, also where nothing was meant to write.
func (b *builder) verifyAll(waitFirst bool) {
	for _, o := range slices.Clone(b.objects) {
		if o.kind == mapping {
			b.unmap(o)
		}
	}
	// Without the wait, a check has only its own wait list to go by. Ids end with the loop.
	late := waitFirst || b.plan.Loops() > 1 || b.chance(30)
	if late {
		b.wait(b.pending(func(*op) bool { return true }))
	}
	for _, section := range []string{edit.Looped, edit.Teardown} {
		b.section = section
		for _, o := range b.objects {
			if (late && o.outlivesLoop) == (section == edit.Teardown) && !o.empty {
				b.verify(o, edit.Node{})
			}
		}
	}
}
