# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 returns CL_INVALID_VALUE for the last read. API, "Image Descriptor": any valid buffer may hold a 1D image
# buffer.
version: 1
name: found-1d-buffer-of-host-memory
description: A 1d-buffer image can lie over a sub-buffer of a USE_HOST_PTR buffer.
spec: Image Descriptor

steps:
  - create-buffer: {name: whole, size: 4, flags: USE_HOST_PTR, data: {ramp: [1, 1]}}
  - create-buffer: {name: part, of: whole, data: {ramp: [51, 1]}}
  - create-image: {name: row, of: part, size: [1], format: RGBA/UNSIGNED_INT8, data: {ramp: [101, 1]}}
  - verify: {object: whole}
  - verify: {object: row}
