# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: smoke-programs
description: A program that is linked, one that is loaded from a binary, one that prints, and one that must not build.

matrix:
  program: [linked, binary, printing, broken]

setup:
  - create-buffer: {name: out, size: 64, data: pattern}

steps:
  - if: "$(program in ['linked', 'binary'])"
    group:
      - build:
          name: first
          compile-only: "$(program == 'linked')"
          source: "kernel void ramp(global int *out, int step) { out[get_global_id(0)] = 7 + step * get_global_id(0); }"
      - {build: {name: second, link: [first]}, if: "$(program == 'linked')"}
      - {build: {name: second, binary-of: first}, if: "$(program == 'binary')"}
      - kernel: {program: second, args: [out, {type: int, value: 4}], global: 16}
      - read: {from: out, want: {type: int, ramp: [7, 4]}}
  - if: "$(program == 'printing')"
    kernel:
      source: 'kernel void greet() { printf("item %d\n", (int)get_global_id(0)); }'
      global: 2
      prints: "item 0\nitem 1\n"
  - if: "$(program == 'broken')"
    build: {name: broken, source: "#error deliberate", log: deliberate}
    expect: {error: BUILD_PROGRAM_FAILURE}
