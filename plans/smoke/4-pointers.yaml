# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: smoke-pointers
description: Shared virtual memory and unified shared memory, by copies, fills, maps and kernels.

matrix:
  memory: [svm, usm]
  route: [commands, table]

setup:
  - if: "$(memory == 'svm')"
    create-svm: {name: a, size: 10000, data: pattern}
  - if: "$(memory == 'svm')"
    create-svm: {name: b, size: 10000, data: pattern}
  - if: "$(memory == 'usm')"
    create-usm: {name: a, size: 10000, kind: shared, data: pattern}
  - if: "$(memory == 'usm')"
    create-usm: {name: b, size: 10000, kind: host, data: pattern}
  - create-buffer: {name: table, size: 8}

steps:
  - if: "$(route == 'commands')"
    group:
      - write: {to: a, offset: 3, size: 7001}
      - copy: {from: a, to: b, from-offset: 1, to-offset: 130, size: 8191}
      - read: {from: b}
      - fill: {to: a, offset: 16, size: 4000}
      - map-read: {from: a}
      - map-write: {to: b, offset: 64, size: 4096}
      - kernel-read-verify: {from: b, offset: 128, size: 8192}
      - verify: {object: a}
  # A kernel gets one pointer as an argument, and the other through a table.
  - if: "$(route == 'table')"
    group:
      - write: {to: a, data: {type: int, ramp: [0, 1]}}
      - write: {to: table, data: {pointers: [b]}}
      - kernel:
          source: |
            typedef struct { global int *at; } pointer;
            kernel void move(global const pointer *table, global const int *from) {
                table->at[get_global_id(0)] = from[get_global_id(0)];
            }
          args: [table, {object: a, offset: 256}]
          indirect: [b]
          writes: [b]
          global: 64
      - read: {from: b, size: 256, want: {type: int, ramp: [64, 1]}}
