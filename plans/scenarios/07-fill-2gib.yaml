# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/inducer/pyopencl/issues/395
version: 1
name: fill-2gib
description: "(needs over 2 GiB) Fills of just under and just over 2 GiB end, and reach every byte."
spec: Filling Buffer Objects

matrix:
  past: [-8, 0, 8]

steps:
  - create-buffer: {name: buffer, size: "$(2 * GiB + past)"}
  - fill: {to: buffer}
  - verify: {object: buffer}
