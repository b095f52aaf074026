# yaml-language-server: $schema=../../schema/plan.schema.json
# Intel's CPU runtime accepts all but the empty one, and PoCL accepts that. API, the errors of the three *Rect calls.
version: 1
name: found-invalid-rectangles
description: A rectangle is refused if it is empty, runs past its buffer or overlaps its source.
spec: Reading, Writing and Copying Buffer Objects

matrix:
  fault:
    - {name: write-past-end, error: INVALID_VALUE, args: {from: host, to: a, region: [8, 3]}}
    - {name: copy-past-end, error: INVALID_VALUE, args: {from: a, to: b, region: [8, 3]}}
    - {name: copy-no-height, error: INVALID_VALUE, args: {from: a, to: b, region: [1, 0], origin: [1, 1]}}
    - {name: copy-overlap, error: MEM_COPY_OVERLAP, args: {from: a, to: a, region: [2, 2], to-origin: [2, 0]}}

steps:
  - create-host: {name: host, size: 64, data: 1}
  - create-buffer: {name: a, size: 16, data: 2}
  - create-buffer: {name: b, size: 16}
  - {copy: $fault.args, expect: {error: $fault.error}}
