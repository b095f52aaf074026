# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/ROCm/ROCm/issues/1077
version: 1
name: blocking-write
description: The source of a blocking write may be freed as soon as the call returns.
spec: Reading, Writing and Copying Image Objects

params:
  side: 2048

loops: 5

setup:
  - create-image: {name: image, size: [$side, $side], format: RGBA/FLOAT, flags: READ_ONLY}

steps:
  - create-host: {name: memory, size: "$(side * side * 16)", data: pattern}
  - {copy: {from: memory, to: image}, sync: blocking}
  - release: memory
  - kernel-read-verify: {from: image}
