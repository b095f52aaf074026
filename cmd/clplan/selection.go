package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// selection is --case and --shard.
type selection struct {
	pattern, shard string

	compiled    *regexp.Regexp
	part, parts int
}

func (s *selection) parse() (err error) {
	s.compiled, err = regexp.Compile(s.pattern)
	if err != nil {
		return fmt.Errorf("--case: %w", err)
	}
	part, parts, _ := strings.Cut(s.shard, "/")
	// What is no number becomes 0, which is refused below.
	s.part, _ = strconv.Atoi(part)
	s.parts, _ = strconv.Atoi(parts)
	if s.part < 1 || s.part > s.parts {
		return fmt.Errorf("--shard takes I/N with I from 1 to N, such as 2/4, not %q", s.shard)
	}
	return nil
}

// matches also takes a whole id that was pasted, whatever characters it has.
func (s *selection) matches(id string) bool { return id == s.pattern || s.compiled.MatchString(id) }

// jobsOfShard takes every Nth job, so that shards are even and each job is in exactly one.
func (s *selection) jobsOfShard(jobs []job) []job {
	var own []job
	for i := s.part - 1; i < len(jobs); i += min(s.parts, len(jobs)) {
		own = append(own, jobs[i])
	}
	return own
}
