# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/pocl/pocl/issues/491
version: 1
name: second-kernel-of-binary
description: A program that is loaded from its binary still has both kernels, although one's name starts with the other's.
spec: Creating Program Objects

setup:
  - create-buffer: {name: out, size: 8, data: pattern}
  - build:
      name: original
      source: |
        kernel __attribute__((reqd_work_group_size(1, 1, 1))) void put(global int *out, int a, int b) { out[0] = a + b; }
        kernel __attribute__((reqd_work_group_size(1, 1, 1))) void put_1(global int *out, int a) { out[1] = a; }

steps:
  - build: {name: loaded, binary-of: original}
  - kernel: {program: loaded, name: put_1, args: [out, {type: int, value: 7}], global: 1}
  - kernel: {program: loaded, name: put, args: [out, {type: int, value: 2}, {type: int, value: 3}], global: 1}
  - read: {from: out, want: {type: int, values: [5, 7]}}
