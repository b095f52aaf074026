# yaml-language-server: $schema=../../schema/plan.schema.json
# This is unclear, not a fault, and its report says so. NVIDIA 580 returns CL_INVALID_VALUE unless the buffer has room
# for a whole last pitch. API, "Reading, Writing and Copying Buffer Objects": that is for a region that is "out of
# bounds". Every byte of this one is inside, but the text counts the pitches among what specifies the region.
version: 1
name: found-last-row-padding
description: (unclear in the specification) A rectangle may end at the last byte of its buffer.
spec: Reading, Writing and Copying Buffer Objects

matrix:
  call: [read, write, copy]

setup:
  - create-buffer: {name: buffer, size: 3, data: {ramp: [1, 1]}}
  - {create-buffer: {name: other, size: 64, data: {ramp: [51, 1]}}, if: "$(call == 'copy')"}

steps:
  - {read: {from: buffer, region: [1, 2], from-pitch: 2}, if: "$(call == 'read')"}
  - {write: {to: buffer, region: [1, 2], to-pitch: 2}, if: "$(call == 'write')"}
  - {copy: {from: other, to: buffer, region: [1, 2], to-pitch: 2}, if: "$(call == 'copy')"}
  - verify: {object: buffer}
