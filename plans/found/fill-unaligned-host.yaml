# yaml-language-server: $schema=../../schema/plan.schema.json
# Intel 2026 returns CL_MISALIGNED_SUB_BUFFER_OFFSET. API, "Filling Buffer Objects": that is for a sub-buffer whose
# offset is not aligned, and this one's is 0.
version: 1
name: found-fill-unaligned-host
description: A sub-buffer can be filled wherever the host memory of its parent starts.
spec: Filling Buffer Objects

steps:
  - create-host: {name: memory, size: 16, misalign: 16, data: {ramp: [1, 1]}}
  - create-buffer: {name: whole, size: 16, flags: USE_HOST_PTR, host: memory}
  - create-buffer: {name: part, of: whole}
  - fill: {to: part}
  - verify: {object: whole}
