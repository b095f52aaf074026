# yaml-language-server: $schema=../../schema/plan.schema.json
# rusticl 22.3 moves a byte for each pixel, and refuses the image with CL_INVALID_OPERATION if its buffer has
# USE_HOST_PTR. API, "Reading, Writing and Copying Image Objects": a region counts pixels.
version: 1
name: found-1d-buffer-transfer
description: A 1d-buffer image holds what is written to it.
spec: Reading, Writing and Copying Image Objects

matrix:
  pointer: [null, USE_HOST_PTR]

steps:
  - create-image: {name: row, type: 1d-buffer, size: [1], format: RGBA/UNSIGNED_INT8, flags: $pointer, data: {ramp: [1, 1]}}
  - verify: {object: row}
