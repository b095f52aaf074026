# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 3.1 and 7.1 return CL_INVALID_MEM_OBJECT. API, "Image Descriptor": any valid buffer may hold a 1D image buffer.
version: 1
name: found-1d-buffer-of-sub-buffer
description: A 1d-buffer image can lie over a sub-buffer.
spec: Image Descriptor

steps:
  - create-buffer: {name: whole, size: 4, data: {ramp: [1, 1]}}
  - create-buffer: {name: part, of: whole}
  - create-image: {name: row, of: part, size: [1], format: RGBA/UNSIGNED_INT8}
  - verify: {object: row}
