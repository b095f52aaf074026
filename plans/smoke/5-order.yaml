# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: smoke-order
description: Each way to make a copy wait for a write, and two host threads on one queue.

matrix:
  by: [wait-for, barrier, marker, finish, user-event, threads]

loops: 2
timeout: 10s

steps:
  - create-queue: {name: first, out-of-order: "$(by in ['wait-for', 'barrier'])"}
  - create-queue: {name: second}
  - create-buffer: {name: a, size: 256KiB, data: pattern}
  - create-buffer: {name: b, size: 256KiB, data: pattern}
  - if: "$(by in ['wait-for', 'barrier'])"
    group:
      - {write: {to: a}, queue: first, sync: none, id: written}
      - {barrier: first, sync: none, if: "$(by == 'barrier')"}
      - {copy: {from: a, to: b}, queue: first, wait-for: "$(by == 'wait-for' ? 'written' : nil)"}
      - finish: first
  - if: "$(by == 'marker')"
    group:
      - {write: {to: a}, queue: first, sync: enqueue, id: written}
      - {marker: first, sync: enqueue, id: fence}
      - flush: first
      - {copy: {from: a, to: b}, queue: second, wait-for: fence, id: copied}
      - timestamps: [written, fence, copied]
  - if: "$(by == 'finish')"
    group:
      - {write: {to: a}, queue: first, sync: none}
      - finish: first
      - {copy: {from: a, to: b}, queue: second}
  # Nothing is flushed, since a driver may stall in a flush behind an unset user event.
  - if: "$(by == 'user-event')"
    group:
      - create-event: gate
      - {map: {object: a, as: view}, queue: first}
      - {unmap: view, queue: first, sync: enqueue, wait-for: gate}
      - write: {to: view}
      - {copy: {from: a, to: b}, queue: first, sync: enqueue, id: copied}
      - set-event: gate
      - wait: [copied]
  - {threads: [[{fill: {to: a}}], [{fill: {to: b}}]], if: "$(by == 'threads')"}
  - verify: {object: a}
  - verify: {object: b}
