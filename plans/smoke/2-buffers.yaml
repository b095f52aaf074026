# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: smoke-buffers
description: Buffers at odd offsets, in rectangles, through kernels and after migration.

matrix:
  route: [transfers, blocking, rectangles, maps, fill, kernels, migration]

loops: 2

setup:
  - create-buffer: {name: a, size: 16KiB, data: pattern}
  - create-buffer: {name: b, size: 16KiB, data: pattern}
  - create-host: {name: host, size: 16KiB, data: pattern}

steps:
  - if: "$(route == 'transfers')"
    group:
      - write: {to: a, offset: 3, size: 7001}
      - copy: {from: a, to: b, from-offset: 1, to-offset: 130, size: 8191}
      - read: {from: b, offset: 77}
  # A blocking read is over when it returns, so it cannot land on what the host writes next.
  - if: "$(route == 'blocking')"
    group:
      - {copy: {from: a, to: host}, sync: blocking}
      - write: {to: host}
      - {copy: {from: host, to: a}, sync: blocking}
  - if: "$(route == 'rectangles')"
    group:
      - write: {to: a, origin: &origin [7, 1, 2], region: &region [61, 9, 4], to-pitch: &wide [131, 1572], pitch: &narrow [99, 1089]}
      - read: {from: a, origin: *origin, region: *region, from-pitch: *wide, pitch: *narrow}
      - copy: {from: a, to: b, region: *region, from-origin: *origin, from-pitch: *wide, to-origin: [3, 1, 1], to-pitch: *narrow}
      - copy: {from: a, to: a, region: [61, 9], to-origin: [5, 100], pitch: 131}
  - if: "$(route == 'maps')"
    group:
      - map-write: {to: a, offset: 3, size: 7001}
      - map: {object: a, as: view}
      - read: {from: view}
      - write: {to: view, offset: 9000, size: 99}
      - unmap: view
  - {fill: {to: a, offset: 128, size: 384, data: {values: "$(map(1..128, randint(0, 255)))"}}, if: "$(route == 'fill')"}
  - if: "$(route == 'kernels')"
    group:
      - kernel-write: {to: a, offset: 128, size: 8192}
      - overlap:
          device: [{kernel-read-verify: {from: a, offset: 128, size: 8192}}]
          host: [{write: {to: host}}]
      - kernel-copy: {from: a, to: b, from-offset: 1, to-offset: 130, count: 999, via: vload, type: uchar3, memory: local}
  - if: "$(route == 'migration')"
    group:
      - migrate: {objects: [a, b], flags: HOST}
      - migrate: {objects: a}
  - verify: {object: a}
  - verify: {object: b}
