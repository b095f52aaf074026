package lower_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/clplan/clplan/steps/internal/plantest"
)

// pendingShapes are ways of having n commands pending. Each follows a buffer b and host memory h, of 16n bytes.
var pendingShapes = map[string]string{
	"in-order": `
  - {write: {to: b, offset: $at, size: 16}, sync: none, repeat: $n}`,
	"out-of-order": `
  - create-queue: {name: q, out-of-order: true}
  - {write: {to: b, offset: $at, size: 16}, queue: q, sync: none, repeat: $n}`,
	"chain": `
  - create-queue: {name: q, out-of-order: true}
  - {write: {to: b, size: 16}, queue: q, sync: none, id: last}
  - {write: {to: b, size: 16}, queue: q, sync: none, id: last, wait-for: last, repeat: $n}`,
	"behind-a-barrier": `
  - create-queue: {name: q, out-of-order: true}
  - {write: {to: b, offset: $at, size: 16}, queue: q, sync: none, repeat: $half}
  - {barrier: q, sync: none, id: written}
  - {read: {from: b, offset: $at, size: 16}, sync: none, wait-for: written, repeat: $half}`,
	"two-queues": `
  - create-queue: {name: q}
  - {copy: {from: b, to: h, offset: $at, to-offset: $at, size: 16}, queue: q, sync: none, id: e$i, repeat: $half}
  - create-buffer: {name: c, size: "$(16 * n)"}
  - {copy: {from: h, to: c, offset: $at, from-offset: $at, size: 16}, sync: none, wait-for: e$i, repeat: $half}`,
	"awaited-between": `
  - create-queue: {name: q}
  - {read: {from: b, offset: $at, size: 16}, queue: q, sync: none, repeat: $n}
  - {read: {from: b, size: 16}, repeat: $n}`,
	"user-events": `
  - {create-event: e$i, repeat: $n}
  - {write: {to: b, offset: $at, size: 16}, sync: none, wait-for: e$i, id: w$i, repeat: $n}
  - {set-event: e$i, repeat: $n}
  - {wait: w$i, repeat: $n}`,
	"many-objects": `
  - {create-buffer: {name: o$i, size: 16}, repeat: $n}
  - {write: {to: o$i}, sync: none, repeat: $n}
  - {release: o$i, repeat: $n}`,
	"many-views": `
  - create-buffer: {name: whole, size: "$(4 * KiB * n)"}
  - {create-buffer: {name: v$i, of: whole, offset: "$(4 * KiB * i)", size: 16}, repeat: $n}
  - {write: {to: v$i}, sync: none, repeat: $n}`,
	"many-queues": `
  - {create-queue: {name: q$i}, repeat: $n}
  - {read: {from: b, size: 16}, queue: q$i, sync: none, repeat: $n}`,
	"many-mappings": `
  - {map: {object: b, as: m$i, offset: $at, size: 16}, repeat: $n}
  - {unmap: m$i, repeat: $n}`,
	"same-mapping": `
  - {map: {object: b, as: m$i, access: read}, repeat: $half}
  - {read: {from: b, size: 16}, repeat: $half}
  - {unmap: m$i, repeat: $half}`,
	"overlap": `
  - overlap:
      device: [{write: {to: b, offset: $at, size: 16}, id: e$i, repeat: $n}]`,
}

// BenchmarkManyPending lowers each shape at two sizes. Its ns/command should be about the same for both.
func BenchmarkManyPending(b *testing.B) {
	const start = `params: {n: %d, half: "$(n / 2)"}
steps:
  - create-buffer: {name: b, size: "$(16 * n)", data: pattern}
  - create-host: {name: h, size: "$(16 * n)"}`
	for _, shape := range slices.Sorted(maps.Keys(pendingShapes)) {
		for _, n := range []int{900, 9000} {
			b.Run(fmt.Sprintf("%s/n=%d", shape, n), func(b *testing.B) {
				text := fmt.Sprintf(start, n) + strings.ReplaceAll(pendingShapes[shape], "$at", `"$(16 * i)"`)
				for b.Loop() {
					if _, err := plantest.Mistakes(text); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/command")
			})
		}
	}
}
