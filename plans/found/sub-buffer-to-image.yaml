# yaml-language-server: $schema=../../schema/plan.schema.json
# rusticl 22.3 copies other bytes. API, "Copying Between Image and Buffer Objects": the offset counts in the buffer
# that is given, which may be a sub-buffer.
version: 1
name: found-sub-buffer-to-image
description: A copy from a sub-buffer to an image starts where the sub-buffer does.
spec: Copying Between Image and Buffer Objects

params:
  start: "$(max(device.mem_base_addr_align / 8, 4))"

steps:
  - create-buffer: {name: whole, size: "$(start + 4)", data: {ramp: [1, 1]}}
  - create-buffer: {name: part, of: whole, offset: $start}
  - create-image: {name: image, size: [1, 1], format: RGBA/UNSIGNED_INT8}
  - copy: {from: part, to: image}
  - verify: {object: image}
