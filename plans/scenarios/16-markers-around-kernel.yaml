# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/CHIP-SPV/chipStar/issues/1549
version: 1
name: markers-around-kernel
description: Do the markers on both sides of a slow kernel end in order with it? Programs time a kernel by their difference.
spec: Markers, Barriers and Waiting for Events

loops: 4

setup:
  - create-buffer: {name: out, size: 4, data: 0}

steps:
  - {marker: default, sync: none, id: before}
  - kernel:
      source: |
        kernel void spin(global uint *out, uint rounds) {
          uint x = 1;
          for (uint i = 0; i < rounds; i++)
            x = x * x + i;
          *out = x;
        }
      name: spin
      args: [out, {type: uint, value: 20000}]
      global: [1]
    sync: none
    id: spin
  - {marker: default, id: after}
  - timestamps: [before, spin, after]
