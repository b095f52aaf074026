# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 takes the pixels after a row's first 32 KiB from elsewhere, if the row's place in the buffer is not a
# multiple of 4. API, "Copying Between Image and Buffer Objects": the buffer gets the region's pixels, at any offset.
version: 1
name: found-wide-image-to-buffer
description: A wide image can be copied to a buffer, wherever its rows come to lie.
spec: Copying Between Image and Buffer Objects

matrix:
  shifted_by:
    - {name: width, size: [20001, 2], format: R/UNSIGNED_INT16, offset: 0, bytes: 80004}
    - {name: offset, size: [9216, 1], format: RGBA/UNSIGNED_INT8, offset: 1, bytes: 36865}

steps:
  - create-image: {name: image, size: $shifted_by.size, format: $shifted_by.format, data: {ramp: [1, 1], type: ushort}}
  - create-buffer: {name: buffer, size: $shifted_by.bytes}
  - copy: {from: image, to: buffer, to-offset: $shifted_by.offset}
  - verify: {object: buffer, offset: $shifted_by.offset}
