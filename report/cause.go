package report

import (
	"cmp"
	"slices"
	"strings"
)

// cause is what the failures of one group share. It has nothing of a message, which changes with the data.
type cause struct {
	plan, axes string
	status     Status
	qualifier  string
	kind       Kind
	code, call string
	// lastCall is the last call that wrong data went through, which tells apart the faults that one check finds.
	lastCall string
	// position tells apart the findings that have no call.
	position string
	unclear  bool
}

// decidingFinding is the first of the findings that gave the case its status.
func (c *Case) decidingFinding() Finding {
	if len(c.Findings) == 0 {
		return Finding{Message: c.Reason}
	}
	at := slices.IndexFunc(c.Findings, func(f Finding) bool { return f.Kind.Status() == c.Status })
	return c.Findings[max(at, 0)]
}

func (c *Case) cause() cause {
	f := c.decidingFinding()
	return cause{
		plan: c.Plan, axes: strings.Join(axisNames(c), "/"), status: c.Status, qualifier: c.qualifier(),
		kind: f.Kind, code: f.Code, call: f.Call, lastCall: f.lastCall(), position: textIf(f.Call == "", f.Position), unclear: f.Unclear != "",
	}
}

// lastCall is empty unless the finding has a route whose last step made a call.
func (f Finding) lastCall() string {
	if f.Mismatch == nil || len(f.Mismatch.Route) == 0 {
		return ""
	}
	step := f.Mismatch.Route[len(f.Mismatch.Route)-1]
	lastWord := step[strings.LastIndex(step, " ")+1:]
	return textIf(strings.HasPrefix(lastWord, "cl"), lastWord)
}

var wordsOfKind = map[Kind]string{
	KindWrongData:   "wrong data",
	KindWrongStatus: "a wrong status",
	KindViolation:   "a wrong answer",
	KindBuild:       "a failed build",
	KindBudget:      "a missed budget",
	KindCrash:       "a crash",
	KindTimeout:     "a hang",
	KindStall:       "a stall",
	KindMistake:     "a mistake in the plan",
	KindInternal:    "trouble that is not the driver's",
}

func (c cause) String() string {
	text := textIf(c.unclear, unclearPrefix) + cmp.Or(c.code, wordsOfKind[c.kind], string(c.status))
	return text + textIf(c.call != "", " in "+c.call) + textIf(c.lastCall != "", " after "+c.lastCall)
}

// causeGroup is the cases that have one cause. The first is its example.
type causeGroup struct {
	cause
	// number counts from 1, in the summary's order.
	number  int
	cases   []*Case
	targets []*target
}

// causes are the groups of all the cases that went wrong.
type causes struct {
	// groups has the most severe first, and of those the largest.
	groups  []*causeGroup
	byCause map[cause]*causeGroup
}

func groupByCause(targets []*target) causes {
	all := causes{byCause: map[cause]*causeGroup{}}
	for _, t := range targets {
		for i := range t.cases {
			if t.cases[i].wentWrong() {
				all.add(&t.cases[i], t)
			}
		}
	}
	slices.SortStableFunc(all.groups, func(a, b *causeGroup) int {
		return cmp.Or(b.cases[0].severity()-a.cases[0].severity(), len(b.cases)-len(a.cases))
	})
	for i, group := range all.groups {
		group.number = i + 1
	}
	return all
}

func (all *causes) add(c *Case, t *target) {
	key := c.cause()
	group := all.byCause[key]
	if group == nil {
		group = &causeGroup{cause: key}
		all.byCause[key] = group
		all.groups = append(all.groups, group)
	}
	group.cases = append(group.cases, c)
	group.targets = appendNew(group.targets, t)
}

// exemplifiedBy is the group whose example the case is, or nil. The case may be a copy.
func (all *causes) exemplifiedBy(c *Case) *causeGroup {
	group := all.byCause[c.cause()]
	if group == nil {
		return nil
	}
	example := group.cases[0]
	if example.ID != c.ID || example.Run != c.Run || example.Device != c.Device {
		return nil
	}
	return group
}
