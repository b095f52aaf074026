package worker

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/clplan/clplan/report"
)

// rowLog lists the changes to a case's rows since the journal's last entry, so that a crash keeps the
// samples and checks of its own loop. It is written between timed calls, and so neither allocates nor
// makes a system call. It holds some 50,000 changes; the later ones of a loop wait for the journal.
type rowLog struct {
	used  atomic.Int64
	full  bool
	bytes [1 << 20]byte
}

func (l *rowLog) clear() {
	l.used.Store(0)
	l.full = false
}

// rowChange is a row as it was after a change, with only its newest sample. It holds totals and not
// differences, so it does no harm to apply one that the journal has too.
type rowChange struct {
	untimed, index           int64
	caseChecks, caseFailures int64
	checks, failures, bytes  int64
	samples, overlaps        int64
	hostNS, deviceNS         int64
	noRate                   string
	overlap                  report.OverlapSample
	// The rest is there only for a row that has just appeared.
	step                               int64
	section, verb, label, call, caveat string
}

// code writes or reads the fields.
func (c *rowChange) code(to *coder) {
	to.numbers(&c.untimed, &c.index, &c.caseChecks, &c.caseFailures, &c.checks, &c.failures, &c.bytes)
	to.numbers(&c.samples, &c.overlaps, &c.hostNS, &c.deviceNS)
	to.texts(&c.noRate)
	if c.overlaps > 0 {
		o := &c.overlap
		to.numbers(&o.HostNS, &o.DeviceNS, &o.HiddenNS, &o.HideableNS, &o.ConcurrentNS)
	}
	if c.isNewRow() {
		to.numbers(&c.step)
		to.texts(&c.section, &c.verb, &c.label, &c.call, &c.caveat)
	}
}

func (c *rowChange) isNewRow() bool { return c.samples == 0 && c.checks == 0 }

func rowsOf(result *report.Case, untimed bool) *[]report.Row {
	if untimed {
		return &result.Untimed
	}
	return &result.Rows
}

// add notes that a row has appeared, or has gained a sample or a check.
func (l *rowLog) add(result *report.Case, untimed bool, index int) {
	if l.full {
		return
	}
	row := &(*rowsOf(result, untimed))[index]
	change := rowChange{
		index: int64(index), caseChecks: int64(result.Checks), caseFailures: int64(result.Failures),
		checks: int64(row.Checks), failures: int64(row.Failures), bytes: row.Bytes,
		samples: int64(len(row.HostNS)), overlaps: int64(len(row.Overlap)),
		hostNS: newest(row.HostNS), deviceNS: newest(row.DeviceNS), overlap: newest(row.Overlap), noRate: row.NoRate,
		step: int64(row.Step), section: row.Section, verb: row.Verb, label: row.Label, call: row.Call, caveat: row.Caveat,
	}
	if untimed {
		change.untimed = 1
	}
	writer := coder{rest: l.bytes[l.used.Load():]}
	change.code(&writer)
	l.full = writer.failed
	if !l.full {
		l.used.Store(int64(len(l.bytes) - len(writer.rest)))
	}
}

func newest[T any](samples []T) (sample T) {
	if len(samples) > 0 {
		sample = samples[len(samples)-1]
	}
	return sample
}

// replay applies the changes to what the journal held. It stops at one that makes no sense,
// since a driver may have scribbled on the worker's memory.
func (l *rowLog) replay(result *report.Case) {
	used := min(max(l.used.Load(), 0), int64(len(l.bytes)))
	reader := coder{rest: l.bytes[:used], reading: true}
	for len(reader.rest) > 0 {
		var change rowChange
		change.code(&reader)
		if reader.failed || !change.apply(result) {
			return
		}
	}
}

func (c *rowChange) apply(result *report.Case) (ok bool) {
	rows := rowsOf(result, c.untimed == 1)
	if c.isNewRow() && c.index == int64(len(*rows)) {
		*rows = append(*rows, report.Row{
			Step: int(c.step), Section: c.section, Verb: c.verb, Label: c.label, Call: c.call, Caveat: c.caveat, HostNS: []int64{},
		})
	}
	if c.index < 0 || c.index >= int64(len(*rows)) || c.hostNS < 0 {
		return false
	}
	row := &(*rows)[c.index]
	if c.samples == int64(len(row.HostNS))+1 {
		row.HostNS = append(row.HostNS, c.hostNS)
		row.DeviceNS = append(row.DeviceNS, c.deviceNS)
		if c.deviceNS <= 0 || len(row.DeviceNS) != len(row.HostNS) {
			row.DeviceNS = nil
		}
	}
	if c.overlaps == int64(len(row.Overlap))+1 {
		row.Overlap = append(row.Overlap, c.overlap)
	}
	row.Bytes = c.bytes
	row.NoRate = c.noRate
	row.Checks = max(row.Checks, int(c.checks))
	row.Failures = max(row.Failures, int(c.failures))
	result.Checks = max(result.Checks, int(c.caseChecks))
	result.Failures = max(result.Failures, int(c.caseFailures))
	return true
}

// coder writes values to bytes or reads them back, so that one list of fields serves for both.
type coder struct {
	rest    []byte
	reading bool
	// failed is set once the bytes have run out.
	failed bool
}

func (c *coder) numbers(values ...*int64) {
	for _, value := range values {
		size := 0
		if c.reading {
			*value, size = binary.Varint(c.rest)
		} else if len(c.rest) >= binary.MaxVarintLen64 {
			size = binary.PutVarint(c.rest, *value)
		}
		if size <= 0 {
			c.failed = true
			return
		}
		c.rest = c.rest[size:]
	}
}

func (c *coder) texts(values ...*string) {
	for _, value := range values {
		length := int64(len(*value))
		c.numbers(&length)
		if length < 0 || length > int64(len(c.rest)) {
			c.failed = true
			return
		}
		if c.reading {
			*value = string(c.rest[:length])
		} else {
			copy(c.rest, *value)
		}
		c.rest = c.rest[length:]
	}
}
