# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 accepts each of these, though it refuses the same rectangles in a call that need not wait.
# API, the errors of clSetUserEventStatus and of the three *Rect calls.
version: 1
name: found-invalid-with-user-event
description: A user event cannot be set to RUNNING, and a call that waits for one still has its rectangle checked.
spec: "$(fault.args == nil ? 'Event Objects' : 'Reading, Writing and Copying Buffer Objects')"

matrix:
  fault:
    - {name: set-running, args: null}
    - {name: read-short-pitch, args: {from: a, to: host, region: [2, 1], from-pitch: 1}}
    - {name: write-short-pitch, args: {from: host, to: a, region: [2, 1], to-pitch: 1}}
    - {name: copy-short-pitch, args: {from: a, to: b, region: [2, 1], from-pitch: 1}}
    - {name: read-past-end, args: {from: a, to: host, region: [8, 3]}}
    - {name: write-past-end, args: {from: host, to: a, region: [8, 3]}}
    - {name: copy-past-end, args: {from: a, to: b, region: [8, 3]}}

steps:
  - create-event: gate
  - {set-event: {name: gate, status: 1}, if: "$(fault.args == nil)", expect: &error {error: INVALID_VALUE}}
  - if: "$(fault.args != nil)"
    group:
      - create-host: {name: host, size: 64, data: 1}
      - create-buffer: {name: a, size: 16}
      - create-buffer: {name: b, size: 16}
      - {copy: $fault.args, wait-for: gate, sync: enqueue, expect: *error}
