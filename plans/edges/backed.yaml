# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: edges-backed
description: Images made from host memory whose rows and slices are padded.
spec: Image Descriptor

params:
  dimensions: "$({'1d': 1, '1d-array': 2, '2d': 2, '2d-array': 3, '3d': 3}[kind])"
  row: "$((37 + padding) * 4)"
  box: {origin: "$([3, 2, 1][:dimensions])", region: "$([29, 7, 3][:dimensions])"}

matrix:
  kind: [1d, 1d-array, 2d, 2d-array, 3d]
  flag: [USE_HOST_PTR, COPY_HOST_PTR]
  padding: [0, 3, 27]

setup:
  - create-image:
      name: image
      type: $kind
      size: "$([37, 11, 5][:dimensions])"
      format: RGBA/UNSIGNED_INT8
      flags: $flag
      pitch: "$(dimensions == 3 ? [row, row * (11 + padding)] : row)"
      data: pattern

steps:
  - read: {from: image}
  - kernel-read-verify: {from: image}
  - map-write: {to: image, origin: $box.origin, region: $box.region}
  - verify: {object: image}
  - write: {to: image, origin: $box.origin, region: $box.region}
  - map-read: {from: image}
