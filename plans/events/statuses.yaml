# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: events-statuses
description: What an event says of its command and its status, while a user event holds it back and once it is complete.
spec: Event Objects

matrix:
  command: [write, copy, marker, barrier]

setup:
  - create-buffer: {name: a, size: 4KiB, data: pattern}
  - create-buffer: {name: b, size: 4KiB}

steps:
  # Nothing is flushed, since a driver may stall in a flush behind an unset user event.
  - create-event: gate
  - {write: {to: b}, <<: &gated {sync: enqueue, wait-for: gate, id: gated}, if: "$(command == 'write')"}
  - {copy: {from: a, to: b}, <<: *gated, if: "$(command == 'copy')"}
  - {marker: default, <<: *gated, if: "$(command == 'marker')"}
  - {barrier: default, <<: *gated, if: "$(command == 'barrier')"}
  - query: {of: gate, name: &status EVENT_COMMAND_EXECUTION_STATUS}
  - query: {of: gated, name: *status}
  - query: {of: gated, name: EVENT_COMMAND_TYPE}
  - set-event: gate
  - wait: [gated]
  - query: {of: gate, name: *status, want: COMPLETE}
  - query: {of: gated, name: *status, want: COMPLETE}
