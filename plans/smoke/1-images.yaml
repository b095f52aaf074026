# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: smoke-images
description: An odd box of each kind of image, by transfers, copies, maps, fills and kernels.

params:
  dimensions: "$({'1d-array': 2, '2d': 2, '2d-array': 3, '3d': 3}[kind])"
  origin: "$([5, 3, 1][:dimensions])"
  region: "$([33, 7, 3][:dimensions])"
  format: "$(kind == '2d' ? 'RGBA/UNSIGNED_INT32' : 'RGBA/UNORM_INT8')"
  row: "$((region[0] + 3) * sizeof(format))"
  pitch: "$(dimensions == 3 ? [row, row * (region[1] + 2)] : row)"

matrix:
  kind: [2d, 3d, 2d-array, 1d-array]
  route: [transfers, copies, maps, fill, kernel-read, kernel-write]

# Each kernel is a build.
exclude:
  - "$(route startsWith 'kernel' && kind endsWith 'array')"

# The second loop shows data that is left over from the first.
loops: 2

setup:
  - create-image: &image {name: a, type: $kind, size: "$([67, 13, 5][:dimensions])", format: $format, data: pattern}
  - create-image: {<<: *image, name: b}
  - create-buffer: {name: buffer, size: 16KiB, data: pattern}

steps:
  - if: "$(route == 'transfers')"
    group:
      - write: {to: a, <<: &box {origin: $origin, region: $region}}
      - read: {from: a, <<: *box}
      - write: {to: b, <<: *box, pitch: $pitch}
      - read: {from: b, <<: *box, pitch: $pitch}
  - if: "$(route == 'copies')"
    group:
      - write: {to: a}
      - copy: {from: a, to: b, <<: *box}
      - verify: {object: b}
      - copy: {from: a, to: buffer, <<: *box, offset: 48}
      - verify: {object: buffer}
      - copy: {from: buffer, to: a, <<: *box, offset: 16}
  - if: "$(route == 'maps')"
    group:
      - map-write: {to: a, <<: *box}
      - map-read: {from: a, <<: *box}
  - {fill: {to: a, <<: *box}, if: "$(route == 'fill')"}
  - {kernel-read-verify: {from: a, <<: *box}, if: "$(route == 'kernel-read')"}
  - {kernel-write: {to: a, <<: *box}, if: "$(route == 'kernel-write')"}
  - verify: {object: a}
  - verify: {object: b}
