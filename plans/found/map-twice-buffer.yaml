# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 returns CL_INVALID_VALUE for the second unmap, as in map-twice.
# API, "Unmapping Mapped Memory Objects": mappings are counted, and each takes an unmap.
version: 1
name: found-map-twice-buffer
description: A USE_HOST_PTR buffer can be mapped twice for reading.
spec: Unmapping Mapped Memory Objects

steps:
  - create-buffer: {name: buffer, size: 1, flags: USE_HOST_PTR, data: 1}
  - map: {object: buffer, as: first, access: read}
  - map: {object: buffer, as: second, access: read}
  - unmap: first
  - unmap: second
