# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 returns CL_INVALID_VALUE for the second unmap. API, "Unmapping Mapped Memory Objects": mappings are
# counted, and each takes an unmap.
version: 1
name: found-map-twice
description: A USE_HOST_PTR image can be mapped twice for reading.
spec: Unmapping Mapped Memory Objects

steps:
  - create-image: {name: image, size: [1, 1], format: RGBA/UNSIGNED_INT8, flags: USE_HOST_PTR, data: {ramp: [1, 1]}}
  - map: {object: image, as: view, access: read}
  - map-read: {from: image}
  - unmap: view
