# yaml-language-server: $schema=../../schema/plan.schema.json
# The layers of a 1D array are its second coordinate, so clplan expects them to copy to another image's rows. The
# specification is unclear on that, and a failure of such a case says so.
version: 1
name: edges-layers
description: Copies between different types of image.
spec: Reading, Writing and Copying Image Objects

matrix:
  from: &kinds
    - {name: 1d, size: [37], origin: [3], rows: 1, slices: 1}
    - {name: 1d-buffer, size: [37], origin: [5], rows: 1, slices: 1}
    - {name: 1d-array, size: [37, 11], origin: [2, 4], rows: 5, slices: 1}
    - {name: 2d, size: [37, 11], origin: [4, 1], rows: 5, slices: 1}
    - {name: 2d-array, size: [37, 11, 5], origin: [1, 2, 1], rows: 5, slices: 3}
    - {name: 3d, size: [37, 11, 5], origin: [6, 3, 2], rows: 5, slices: 3}
  to: *kinds

setup:
  - create-image: {name: source, type: $from.name, size: $from.size, format: RGBA/UNSIGNED_INT16, data: pattern}
  - create-image: {name: target, type: $to.name, size: $to.size, format: RGBA/UNSIGNED_INT16, data: pattern}

steps:
  - copy:
      from: source
      to: target
      from-origin: $from.origin
      to-origin: $to.origin
      region: "$([29, min(from.rows, to.rows), min(from.slices, to.slices)])"
  - read: {from: target}
