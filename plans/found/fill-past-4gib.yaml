# yaml-language-server: $schema=../../schema/plan.schema.json
# With a value of 1 byte, NVIDIA 580 takes the size modulo 4 GiB, and misses a place past that. With one of 2 bytes, the command
# fails there. Longer values are right. API, "Filling Buffer Objects": the offset and the size are each a size_t.
version: 1
name: found-fill-past-4gib
description: A fill can be longer than 4 GiB, and can start past that.
spec: Filling Buffer Objects

# This spares the host's own memory.
requires: {that: "$(!device.host_unified_memory)"}

matrix:
  fill:
    - {name: long, offset: 0, value: "07"}
    - {name: far, offset: 4GiB, value: "0708"}

steps:
  - create-buffer: {name: buffer, size: "$(4 * GiB + 4)"}
  - write: {to: buffer, offset: 4GiB, data: 1}
  - fill: {to: buffer, offset: $fill.offset, data: {hex: $fill.value}}
  - verify: {object: buffer, offset: 4GiB}
