package lower

// nesting is what steps take from the groups and threads around them.
type nesting struct {
	// round is the i of the nearest group that repeats, which a step without a repeat of its own sees.
	round int64
	// prefix goes before a step's label.
	prefix string
}

// Group lowers the steps of the operand, which take the step's queue and sync unless they give their own.
func (s *Step) Group() {
	s.AwaitWaitList()
	s.runNested(s.node.inner, s.labelPrefix(), &s.timing)
}

// labelPrefix puts the step's own label, if it has one, before those of the steps inside it.
func (s *Step) labelPrefix() string {
	if s.node.written.Field("label").IsNull() {
		return s.nesting.prefix
	}
	return s.Origin.Label + ": "
}

// runNested lowers steps that lie inside this one, and then ends the names that they have made.
func (s *Step) runNested(nodes []*node, prefix string, defaults *timing) {
	around := s.nesting
	namesAround := s.ofLoop
	s.nesting = nesting{round: s.index, prefix: prefix}
	s.ofLoop = nil
	s.runNodes(nodes, defaults)
	if s.halt == nil {
		end := s.closingStep()
		end.setRemainingEvents(true)
		end.releaseNames(true)
	}
	s.nesting = around
	s.ofLoop = namesAround
}

// closingStep is for the calls that clplan adds around the steps inside this one.
func (s *Step) closingStep() *Step {
	end := s.ownStep(s.Origin.Section, s.nesting.prefix+"Clean-up", s.Origin.Number)
	end.Origin.Verb = s.Origin.Verb
	end.Origin.Pos = s.Origin.Pos
	end.usesUnknown = s.mistakes != nil
	return end
}
