# yaml-language-server: $schema=../../schema/plan.schema.json
# rusticl 22.3 leaves the row as it was. API, "Reading, Writing and Copying Image Objects": a region may be copied
# between any types of image, and the second number of an origin in a 2D image is the row.
version: 1
name: found-layer-to-row
description: One layer of a 1D array can be copied to the second row of a 2D image.
spec: Reading, Writing and Copying Image Objects

steps:
  - create-image: {name: array, type: 1d-array, size: [1, 1], format: RGBA/UNSIGNED_INT8, data: {ramp: [1, 1]}}
  - create-image: {name: flat, size: [1, 2], format: RGBA/UNSIGNED_INT8, data: {ramp: [51, 1]}}
  - copy: {from: array, to: flat, to-origin: [0, 1]}
  - verify: {object: flat}
