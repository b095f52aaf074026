# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: edges-rectangles
description: The *Rect calls with odd origins, regions and pitches.
spec: Reading, Writing and Copying Buffer Objects

matrix:
  region: [[1, 1, 1], [61, 1, 1], [1, 9, 1], [61, 9, 1], [61, 9, 4]]
  layout:
    - {name: tight, origin: [0, 0, 0], pitch: null}
    - {name: rows, origin: [5, 2, 0], pitch: 77}
    - {name: slices, origin: [7, 1, 2], pitch: [131, 1572]}
    - {name: origin-past-pitch, origin: [200, 14, 1], pitch: [64, 640]}
  other:
    - {name: tight, pitch: null}
    - {name: padded, pitch: [99, 1089]}

setup:
  - create-buffer: {name: a, size: 16KiB, data: pattern}
  - create-buffer: {name: b, size: 16KiB, data: pattern}
  - create-host: {name: host, size: 16KiB, data: pattern}

steps:
  - write: {to: a, origin: $layout.origin, region: $region, to-pitch: $layout.pitch, pitch: $other.pitch}
  - read: {from: a, origin: $layout.origin, region: $region, from-pitch: $layout.pitch, pitch: $other.pitch}
  - verify: {object: a}
  - copy: {from: a, to: b, <<: &out {region: $region, from-origin: $layout.origin, from-pitch: $layout.pitch, to-origin: [3, 1, 1], to-pitch: $other.pitch}}
  - verify: {object: b}
  - copy: {from: b, to: host, <<: *out}
  - read: {from: host}
  - copy: {from: host, to: a, <<: *out}
  - verify: {object: a}
