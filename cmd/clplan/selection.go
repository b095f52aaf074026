package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/plan"
)

// selection is --case and --shard.
type selection struct {
	caseFilter
	shard       string
	part, parts int
	// allIDs are the ids of the plans' cases, whether or not they are picked.
	allIDs []string
}

// caseFilter is --case, which may be repeated.
type caseFilter struct {
	patterns []string
}

// matcher picks the ids that match any of the patterns. A pattern that is one of the ids picks that case alone, whatever characters it has.
func (c *caseFilter) matcher(ids []string) (func(id string) bool, error) {
	whole := map[string]bool{}
	var compiled []*regexp.Regexp
	for _, pattern := range c.patterns {
		at := slices.IndexFunc(ids, func(id string) bool { return id == pattern || plan.Printable(id) == pattern })
		if at >= 0 {
			whole[ids[at]] = true
			continue
		}
		expression, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("--case: %w", err)
		}
		if pattern != "" && !slices.ContainsFunc(ids, expression.MatchString) {
			return nil, fmt.Errorf("no case's id matches --case %s; an id is name/axis=value/axis=value", pattern)
		}
		compiled = append(compiled, expression)
	}
	return func(id string) bool {
		return c.patterns == nil || whole[id] || slices.ContainsFunc(compiled, func(e *regexp.Regexp) bool { return e.MatchString(id) })
	}, nil
}

func (s *selection) parse() error {
	part, parts, _ := strings.Cut(s.shard, "/")
	// What is no number becomes 0, which is refused below.
	s.part, _ = strconv.Atoi(part)
	s.parts, _ = strconv.Atoi(parts)
	if s.part < 1 || s.part > s.parts {
		return fmt.Errorf("--shard takes I/N with I from 1 to N, such as 2/4, not %q", s.shard)
	}
	return nil
}

// selectDevices adds up what each --device picks.
func selectDevices(devices []device.Info, selectors []string) (chosen []device.Info, err error) {
	if selectors == nil {
		return device.Select(devices, "")
	}
	for _, selector := range selectors {
		picked, err := device.Select(devices, selector)
		if err != nil {
			return nil, err
		}
		for _, d := range picked {
			if !slices.ContainsFunc(chosen, func(other device.Info) bool { return other.Index == d.Index }) {
				chosen = append(chosen, d)
			}
		}
	}
	return chosen, nil
}

// jobsOfShard takes every Nth job, so that shards are even and each job is in exactly one.
func (s *selection) jobsOfShard(jobs []job) []job {
	var own []job
	for i := s.part - 1; i < len(jobs); i += min(s.parts, len(jobs)) {
		own = append(own, jobs[i])
	}
	return own
}
