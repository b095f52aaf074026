# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: events-failures
description: A user event that is set to an error terminates the command that waits for it, and a wait and a callback both say so.
spec: Event Objects

matrix:
  command: [none, write, copy, marker]
  seen_by: [wait, callback]

params:
  event: "$(command == 'none' ? 'gate' : 'gated')"

timeout: 5s

setup:
  - create-buffer: {name: a, size: 4KiB, data: pattern}
  - create-buffer: {name: b, size: 4KiB, data: pattern}

steps:
  # Nothing is flushed, since a driver may stall in a flush behind an unset user event.
  - create-event: gate
  - {write: {to: b}, sync: enqueue, wait-for: gate, id: gated, if: "$(command == 'write')"}
  - {copy: {from: a, to: b}, sync: enqueue, wait-for: gate, id: gated, if: "$(command == 'copy')"}
  - {marker: default, sync: enqueue, wait-for: gate, id: gated, if: "$(command == 'marker')"}
  - {callback: {on: $event}, if: "$(seen_by == 'callback')"}
  - set-event: {name: gate, status: -1}
  - {wait: [$event], if: "$(seen_by == 'wait')"}
