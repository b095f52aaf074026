# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: events-callbacks
description: A callback for each status of a command, registered while the command is held back, pending or complete.

matrix:
  event: [write, marker]
  registered: [held, pending, complete]

timeout: 5s
# A driver may stall behind the user event.
tolerate: [timeout]

params:
  statuses: [SUBMITTED, RUNNING, COMPLETE]

setup:
  - create-buffer: {name: b, size: 256KiB}

steps:
  - {create-event: gate, if: &held "$(registered == 'held')"}
  - {barrier: default, sync: none, wait-for: gate, if: *held}
  - {write: {to: b}, sync: none, id: write}
  - {marker: default, sync: none, id: marker}
  - {wait: [marker], if: "$(registered == 'complete')"}
  - {callback: {on: $event, status: "$(statuses[i])"}, repeat: 3}
  - {set-event: gate, if: *held}
  - finish: default
  - verify: {object: b}
