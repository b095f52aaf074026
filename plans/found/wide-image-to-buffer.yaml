# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 copies other pixels from x = 16391 on, in each row that does not start at a multiple of 4 bytes in the
# buffer. API, "Copying Between Image and Buffer Objects": the buffer gets the region's pixels, tightly packed.
version: 1
name: found-wide-image-to-buffer
description: A wide image of 2-byte pixels can be copied to a buffer.
spec: Copying Between Image and Buffer Objects

steps:
  - create-image: {name: image, size: [20001, 2], format: R/UNSIGNED_INT16, data: {ramp: [1, 1]}}
  - create-buffer: {name: buffer, size: 80004}
  - copy: {from: image, to: buffer}
  - verify: {object: buffer}
