# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 3.1 crashes. API, "Reading, Writing and Copying Buffer Objects" and "Copying Between Image and Buffer Objects":
# either call takes a sub-buffer.
version: 1
name: found-sub-buffer-copy
description: A sub-buffer can be one side of a rectangular copy, or of a copy from an image.
spec: "$(source == 'rectangle' ? 'Reading, Writing and Copying Buffer Objects' : 'Copying Between Image and Buffer Objects')"

matrix:
  source: [rectangle, image]

steps:
  - create-buffer: {name: whole, size: 4}
  - create-buffer: {name: part, of: whole}
  - {create-buffer: {name: rectangle, size: 4, data: {ramp: [51, 1]}}, if: "$(source == 'rectangle')"}
  - {create-image: {name: image, size: [1, 1], format: RGBA/UNSIGNED_INT8, data: {ramp: [101, 1]}}, if: "$(source == 'image')"}
  - copy: {from: $source, to: part, region: "$(source == 'image' ? [1, 1] : [4, 1])"}
  - verify: {object: whole}
