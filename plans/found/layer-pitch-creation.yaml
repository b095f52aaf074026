# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 3.1 and 7.1 step by the row pitch, and Oclgrind 21.10 ignores both. API, "Image Descriptor": the slice pitch is
# the size of each image in a 1D array.
version: 1
name: found-layer-pitch-creation
description: In the host memory of a new 1D array, the layers lie a slice pitch apart.
spec: Image Descriptor

matrix:
  flag: [COPY_HOST_PTR, USE_HOST_PTR]

steps:
  - create-image: {name: image, type: 1d-array, size: [1, 2], format: RGBA/UNSIGNED_INT8, flags: $flag, pitch: [4, 8], data: {ramp: [1, 1]}}
  - verify: {object: image}
