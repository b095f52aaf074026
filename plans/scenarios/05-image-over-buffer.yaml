# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/intel/compute-runtime/issues/263
version: 1
name: image-over-buffer
description: A kernel sees a buffer's data through a 2D image over it.
spec: Image Descriptor

params:
  width: 500
  height: 300
  alignment: "$(max(device.image_pitch_alignment, 1))"   # in pixels; 0 means that there are no such images
  pitch: "$(int(ceil(width / alignment)) * alignment * 4)"

loops: 3

setup:
  - create-buffer: {name: buffer, size: "$(pitch * height)"}
  - create-image: {name: image, of: buffer, size: [$width, $height], pitch: $pitch, format: RGBA/UNSIGNED_INT8}

steps:
  - write: {to: buffer}
  - kernel-read-verify: {from: image}
