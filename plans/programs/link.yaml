# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: programs-link
description: Programs that are compiled apart, with a shared header, link and run. One part may go through a library, or define a constant for the other.
spec: Separate Compilation and Linking of Programs

matrix:
  way: [objects, library, constant]

setup:
  - create-buffer: {name: out, size: 64, data: pattern}
  - build:
      name: part
      compile-only: true
      headers: &headers
        lib/scale.h: |
          #define FACTOR 3
          extern constant int bias;
          int scale(int x);
      source: |
        #include "lib/scale.h"
        constant int bias = 5;
        int scale(int x) { return FACTOR * x; }
  - build:
      name: main
      compile-only: true
      headers: *headers
      defines: {BIAS: "$(way == 'constant' ? 'bias' : 5)"}
      source: |
        #include "lib/scale.h"
        kernel void ramp(global int *out) { out[get_global_id(0)] = BIAS + scale(get_global_id(0)); }
  - {build: {name: library, link: [part], options: -create-library}, if: "$(way == 'library')"}

steps:
  - build: {name: linked, link: [main, "$(way == 'library' ? 'library' : 'part')"]}
  - kernel: {program: linked, args: [out], global: 16}
  - read: {from: out, want: {type: int, ramp: [5, 3]}}
