# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: flags-usm
description: Each kind of unified shared memory through copies, fills, migration, the CPU and kernels.

matrix:
  kind: [host, device, shared]
  other: [host, device, shared]
  sync: [wait, blocking]

setup:
  - create-usm: {name: a, size: 10000, kind: $kind, data: pattern}
  - create-usm: {name: b, size: 10000, kind: $other, data: pattern}

steps:
  - {write: {to: a, offset: 3, size: 7001}, sync: $sync}
  - {copy: {from: a, to: b, from-offset: 1, to-offset: 130, size: 8191}, sync: $sync}
  - {read: {from: b}, sync: $sync}
  - fill: {to: a, offset: 16, size: 4000}
  - {migrate: {objects: a, flags: HOST}, if: "$(kind == 'shared')"}
  - {map-read: {from: a}, if: "$(kind != 'device')"}
  - {map-write: {to: b, offset: 64, size: 4096}, if: "$(other != 'device')"}
  - kernel-read-verify: {from: b, offset: 64, size: 4096}
  - kernel-write: {to: a, offset: 128, size: 8192}
  - verify: {object: a}
  - verify: {object: b}
