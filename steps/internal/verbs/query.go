package verbs

import (
	"math"
	"strings"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/lower"
	"github.com/clplan/clplan/steps/internal/syntax"
)

var query = lower.Verb{
	Verb: syntax.Verb{
		Name:    "query",
		Summary: "The `clGet*Info` call that fits. The answer goes into the results, and is checked wherever clplan knows it. See [Lifetime](lifetime.md#queries).",
		Args: []syntax.Arg{
			{Name: "of", Role: syntax.Reads, Doc: "A buffer, an image, a queue, an event or a program.", Required: true},
			{Name: "name", Role: syntax.Option, Doc: "What to ask, such as `MEM_SIZE`.", Required: true, Choices: questionNames()},
			{Name: "want", Role: syntax.Want, Doc: "The answer: a number, a constant's name, flags, a format or a text. It is refused where OpenCL does not fix the answer."},
		},
	},
	Lower: lowerQuery,
}

func lowerQuery(s *lower.Step) {
	of := readSubject(s, s.Arg("of"))
	asked := &questions[s.Choice(s.Arg("name"), "query", questionNames(), "CL_")]
	// The wait may change what is known of an event.
	if s.HasWaitList() {
		s.AwaitWaitList()
	}
	if s.Failed() {
		return
	}
	judgeQuestion(s, of, asked)
	if s.Failed() {
		return
	}
	q := command.Query{Of: of, Question: &asked.Question}
	if of.Program != nil {
		q.Device = s.Queue().Device
	}
	if !s.IsInvalidCall() {
		known := asked.know(s, of)
		q.Known = known.answer
		q.Want = readAnswer(s, asked, known)
	}
	if q.Known != nil || q.Want != nil {
		s.CountCheck()
	}
	s.Emit(command.Row{Call: asked.Function}, q)
}

func readSubject(s *lower.Step, v plan.Value) command.Subject {
	if v.String() == lower.DefaultQueue {
		return command.Subject{Queue: s.DefaultQueue()}
	}
	return s.Subject(s.LookUpAny(v), v)
}

// judgeQuestion refuses a question that is not for the subject, and skips one that is too new for a device.
func judgeQuestion(s *lower.Step, of command.Subject, asked *question) {
	name := s.Arg("name")
	prefix := "PROGRAM_"
	switch {
	case of.Object != nil && asked.Function == imageInfo:
		prefix = "IMAGE_"
	case of.Object != nil:
		prefix = "MEM_"
	case of.Queue != nil:
		prefix = "QUEUE_"
	case of.Op != nil:
		prefix = "EVENT_"
	}
	if !strings.HasPrefix(asked.Name, prefix) {
		s.Refuse(name, "%s cannot be asked for %s; its queries start with %s", s.Arg("of"), asked.Name, prefix)
		return
	}
	switch {
	case asked.Function == imageInfo && of.Object.Kind != command.Image:
		s.RefuseAs(command.WrongSubject, name, "%s is for an image, and %s is a buffer", asked.Name, of.Object.Name)
	case asked.Name == "QUEUE_SIZE" && !of.Queue.OnDevice:
		s.RefuseUnlessExpected(name, "only a device-side queue has a size")
	case strings.Contains(asked.Name, "KERNEL") && of.Program.Kind != command.Executable:
		s.RefuseUnlessExpected(name, "%s is not an executable, so it has no kernels", of.Program.Name)
	}
	for _, d := range s.Devices {
		if asked.Since != 0 && !d.AtLeast(2, 0) {
			s.SkipCase(asked.Name + " needs OpenCL 2.0")
		}
	}
}

// readAnswer reads the argument want. It is nil if there is none.
func readAnswer(s *lower.Step, asked *question, known knowledge) *command.Answer {
	v := s.Arg("want")
	t := asked.Type
	switch {
	case v.IsNull():
		return nil
	case known.whyNoWant != "":
		s.Refuse(v, "%s takes no want here: %s", asked.Name, known.whyNoWant)
		return nil
	case t.Form == command.AsHandle:
		s.Refuse(v, "%s takes no want: it is a handle or an address, which clplan checks by itself", asked.Name)
		return nil
	case t.Form == command.AsText:
		return textAnswer(s.Text(v))
	case t.Form == command.AsNames:
		var names []string
		for _, item := range lower.Flatten(v) {
			names = append(names, s.Text(item))
		}
		return textAnswer(strings.Join(names, ";"))
	}
	if known.unclear != "" {
		s.Origin.Unclear = known.unclear
	}
	want := numberAnswer(readAnswerNumber(s, v, t))
	if known.answer != nil && t.Form == command.AsFlags {
		want.Ignored = known.answer.Ignored
	}
	return want
}

func readAnswerNumber(s *lower.Step, v plan.Value, t command.AnswerType) uint64 {
	switch t.Form {
	case command.AsFormat:
		format, err := lower.ParseFormat(v)
		s.NoError(err)
		return command.FormatNumber(format)
	case command.AsFlags:
		var mask uint64
		for _, word := range flagWords(v) {
			mask |= readNamedNumber(s, word, t)
		}
		return mask
	case command.AsConstant:
		return readNamedNumber(s, v, t)
	}
	return uint64(s.Int(v, 0, 0, math.MaxInt64))
}

func readNamedNumber(s *lower.Step, v plan.Value, t command.AnswerType) uint64 {
	if lower.IsNumber(v) && t.Form == command.AsConstant {
		return uint64(uint32(s.Int(v, 0, math.MinInt32, math.MaxUint32)))
	}
	if lower.IsNumber(v) {
		return uint64(s.Int(v, 0, 0, math.MaxInt64))
	}
	var names []string
	for _, named := range t.Names {
		names = append(names, named.Name)
	}
	// Each of these goes before the names of one type in cl.h.
	at := s.Choice(v, "constant", names, "CL_MEM_OBJECT_", "MEM_OBJECT_", "CL_MEM_", "MEM_", "CL_QUEUE_", "QUEUE_", "CL_COMMAND_", "COMMAND_",
		"CL_BUILD_", "BUILD_", "CL_PROGRAM_BINARY_TYPE_", "PROGRAM_BINARY_TYPE_", "CL_")
	return t.Names[at].Value
}
