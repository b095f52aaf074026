# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: programs-binaries
description: The binary of an executable, or of a compiled program, loads again and works after the original is released.
spec: Creating Program Objects

matrix:
  of: [executable, object]

setup:
  - create-buffer: {name: out, size: 64, data: pattern}

steps:
  - build:
      name: original
      compile-only: "$(of == 'object')"
      source: |
        constant int bias[2] = {7, 9};
        kernel void ramp(global int *out, int step) {
            int i = get_global_id(0);
            out[i] = bias[i % 2] - 2 * (i % 2) + step * i;
        }
  - build: {name: loaded, binary-of: original}
  - release: original
  - {build: {name: linked, link: [loaded]}, if: "$(of == 'object')"}
  - kernel: {program: "$(of == 'object' ? 'linked' : 'loaded')", args: [out, {type: int, value: 4}], global: 16}
  - read: {from: out, want: {type: int, ramp: [7, 4]}}
