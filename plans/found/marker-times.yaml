# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 gives times that are 0, or that lie before the command was enqueued. API, "Profiling Operations on Memory
# Objects and Kernels": each is the device's time when the command reached that state.
version: 1
name: found-marker-times
description: A barrier, or a marker with a wait list, ends after the command that it follows.
spec: Profiling Operations on Memory Objects and Kernels

loops: 3

matrix:
  call: [barrier, marker]

steps:
  - create-buffer: {name: buffer, size: 4}
  - {write: {to: buffer, data: 1}, sync: none, id: first}
  - {barrier: default, id: second, if: "$(call == 'barrier')"}
  - {marker: default, wait-for: first, id: second, if: "$(call == 'marker')"}
  - timestamps: [first, second]
