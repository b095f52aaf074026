# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/pocl/pocl/issues/801
version: 1
name: struct-argument
description: Every member of a struct that is passed by value arrives.
spec: Setting Kernel Arguments

requires:
  that: ["$(device.profile == 'FULL_PROFILE' || device.extensions contains 'cles_khr_int64')"]

setup:
  - create-buffer: {name: members, size: 40, data: pattern}

steps:
  - kernel:
      source: |
        typedef struct { char a; int b; long c; int d; short e; } mixed;
        kernel void unpack(mixed m, global long *out) {
            out[0] = m.a; out[1] = m.b; out[2] = m.c; out[3] = m.d; out[4] = m.e;
        }
      # In memory order, with ee for padding.
      args: [{hex: 11eeeeee 22222202 3333333333333303 44444404 5505eeee}, members]
      global: 1
  - read: {from: members, want: {type: long, values: [0x11, 0x02222222, 0x0333333333333333, 0x04444444, 0x0555]}}
