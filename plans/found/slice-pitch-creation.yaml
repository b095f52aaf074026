# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 takes the slices to follow each other with no gap. API, "Image Descriptor": the slice pitch is the size of
# each 2D slice of the host memory.
version: 1
name: found-slice-pitch-creation
description: In the host memory of a USE_HOST_PTR image, the slices lie a slice pitch apart.
spec: Image Descriptor

steps:
  - create-image: {name: image, size: [1, 1, 2], format: RGBA/UNSIGNED_INT8, flags: USE_HOST_PTR, pitch: [0, 8], data: {ramp: [1, 1]}}
  - verify: {object: image}
