# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: events-callbacks
description: A callback for each status of a command, registered while the command is held back, queued, flushed or complete.
spec: Event Objects

matrix:
  event: [write, marker]
  registered: [held, queued, flushed, complete]

timeout: 5s

params:
  statuses: [SUBMITTED, RUNNING, COMPLETE]

setup:
  - create-buffer: {name: b, size: 256KiB}

steps:
  # Nothing is flushed, since a driver may stall in a flush behind an unset user event.
  - {create-event: gate, if: &held "$(registered == 'held')"}
  - {barrier: default, sync: enqueue, wait-for: gate, if: *held}
  - {write: {to: b}, sync: enqueue, id: write}
  - {marker: default, sync: enqueue, id: marker}
  - {flush: default, if: "$(registered == 'flushed')"}
  - {wait: [marker], if: "$(registered == 'complete')"}
  - {callback: {on: $event, status: "$(statuses[i])"}, repeat: 3}
  - {set-event: gate, if: *held}
  - wait: [marker]
  - verify: {object: b}
