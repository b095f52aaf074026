# yaml-language-server: $schema=../../schema/plan.schema.json
# Intel 2026 returns CL_MEM_COPY_OVERLAP, and NVIDIA 580 leaves the last layer of a 2D array as it was. API, "Reading,
# Writing and Copying Image Objects": a copy within an image is an error only if the regions overlap.
version: 1
name: found-copy-between-layers
description: One layer of an image array can be copied to another.
spec: Reading, Writing and Copying Image Objects

matrix:
  array:
    - {name: 1d-array, size: [1, 3], last: [0, 2]}
    - {name: 2d-array, size: [1, 1, 3], last: [0, 0, 2]}

steps:
  - create-image: {name: image, type: $array.name, size: $array.size, format: RGBA/UNSIGNED_INT8, data: {ramp: [1, 1]}}
  - copy: {from: image, to: image, to-origin: $array.last}
  - verify: {object: image}
