# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/ROCm/rocm-systems/pull/8949
version: 1
name: blocking-read
description: A blocking read has finished when it returns, so it cannot land on what the host writes next.
spec: Reading, Writing and Copying Image Objects

matrix:
  side: [64, 128, 256, 512, 1024]

loops: 100

setup:
  - create-image: {name: image, size: [$side, $side], format: RGBA/UNORM_INT8, data: pattern}
  - create-host: {name: memory, size: "$(side * side * 4)"}

steps:
  - {copy: {from: image, to: memory}, sync: blocking}
  - write: {to: memory}
  - {copy: {from: memory, to: image}, sync: blocking}
  - verify: {object: image}
