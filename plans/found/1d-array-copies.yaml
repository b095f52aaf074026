# yaml-language-server: $schema=../../schema/plan.schema.json
# source=buffer is a fault: NVIDIA 580 returns CL_INVALID_VALUE. API, "Copying Between Image and Buffer Objects": the
# second number of a region counts layers.
# source=volume is unclear, and its report says so: NVIDIA 580 copies one row of the 3D image to both layers, but the
# specification does not say that the layers of a 1D array match the rows of another type of image.
version: 1
name: found-1d-array-copies
description: Two layers of a 1D array can be copied at once.
spec: "$(source == 'buffer' ? 'Copying Between Image and Buffer Objects' : 'Reading, Writing and Copying Image Objects')"

matrix:
  source: [buffer, volume]

steps:
  - create-buffer: {name: buffer, size: 8, data: {ramp: [1, 1]}}
  - create-image: {name: volume, size: [1, 2, 2], format: RGBA/UNSIGNED_INT8, data: {ramp: [51, 1]}}
    if: "$(source == 'volume')"
  - create-image: {name: array, type: 1d-array, size: [1, 2], format: RGBA/UNSIGNED_INT8, data: {ramp: [101, 1]}}
  - copy: {from: $source, to: array}
  - verify: {object: array}
