# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/intel/compute-runtime/issues/748
version: 1
name: indirect-pointers
description: A kernel reaches memory through pointers that it finds in a table, once clSetKernelExecInfo has named that memory.
spec: Setting Kernel Arguments

# The report is about USM. SVM shows whether the fault is in that extension alone.
matrix:
  memory: [svm, host, device, shared]

setup:
  - {create-svm: {name: part$i, size: 1024, data: {type: int, ramp: [7, 1]}}, repeat: 2, if: "$(memory == 'svm')"}
  - {create-svm: {name: table, size: 16}, if: "$(memory == 'svm')"}
  - {create-usm: {name: part$i, size: 1024, kind: $memory, data: {type: int, ramp: [7, 1]}}, repeat: 2, if: "$(memory != 'svm')"}
  - {create-usm: {name: table, size: 16, kind: $memory}, if: "$(memory != 'svm')"}
  - write: {to: table, data: {pointers: [part0, part1]}}

steps:
  - kernel:
      source: |
        typedef struct { global const int *from; global int *to; } pointers;
        kernel void twice(global const pointers *table) {
            table->to[get_global_id(0)] = 2 * table->from[get_global_id(0)];
        }
      args: [table]
      indirect: [part0, part1]
      writes: [part1]
      global: [256]
  - read: {from: part1, want: {type: int, ramp: [14, 2]}}
  - verify: {object: part0}
  - verify: {object: table}
