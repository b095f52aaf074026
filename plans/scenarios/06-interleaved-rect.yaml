# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/pocl/pocl/issues/2326, with its numbers. PoCL returns CL_MEM_COPY_OVERLAP.
version: 1
name: interleaved-rect
description: A rectangular copy within one buffer succeeds if its spans interleave but share no byte.
spec: Checking for Memory Copy Overlap

setup:
  - create-buffer: {name: buffer, size: 10MiB, data: pattern}

steps:
  - copy:
      from: buffer
      to: buffer
      from-origin: [11, 277, 388]
      to-origin: [187, 87, 50]
      region: [6, 97, 845]
      pitch: [0, 7620]
  - verify: {object: buffer}
