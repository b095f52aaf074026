# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 takes the offset modulo 4 GiB. API, "Copying Between Image and Buffer Objects": it is a size_t.
version: 1
name: found-image-copy-past-4gib
description: An image can be copied from and to a place in a buffer that lies past 4 GiB.
spec: Copying Between Image and Buffer Objects

# This spares the host's own memory.
requires: {that: "$(!device.host_unified_memory)"}

matrix:
  source: [buffer, image]

steps:
  - create-buffer: {name: buffer, size: "$(4 * GiB + 4)"}
  - write: {to: buffer, offset: 4GiB, data: {ramp: [1, 1]}}
  - create-image: {name: image, size: [1, 1], format: RGBA/UNSIGNED_INT8, data: {ramp: [51, 1]}}
  - copy: {from: $source, to: "$(source == 'image' ? 'buffer' : 'image')", offset: 4GiB}
  - verify: {object: image}
  - verify: {object: buffer, offset: 4GiB}
