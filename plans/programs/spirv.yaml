# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: programs-spirv
description: A SPIR-V module runs when it is built, when it is compiled and linked, and from its binary.

matrix:
  way: [built, linked, loaded]

setup:
  - create-buffer: {name: in, size: 64, flags: READ_ONLY, data: {type: uint, ramp: [15, -1]}}
  - create-buffer: {name: out, size: 64, data: pattern}

steps:
  # The module is made from reverse.cl.
  - build: {name: built, il: "bundled:programs/reverse.spv", compile-only: "$(way == 'linked')"}
  - {build: {name: linked, link: [built]}, if: "$(way == 'linked')"}
  - {build: {name: loaded, binary-of: built}, if: "$(way == 'loaded')"}
  - kernel: {program: $way, name: reverse, args: [in, out, {local: 64}, {type: uint, value: 3}], global: 16, local: 16}
  - read: {from: out, want: {type: uint, ramp: [100, 3]}}
