version: 1
name: pointers
description: Pointers into SVM as arguments, and in tables that are copied, checked and made anew in each loop.
loops: 3

setup:
  - create-svm: {name: input, size: 512, data: {type: int, ramp: [0, 1]}}
  - create-svm: {name: table, size: 48}
  - create-svm: {name: spare, size: 48}

steps:
  - create-svm: {name: output, size: 256, data: 0}
  - write: {to: table, data: {pointers: [null, {object: input, offset: 64}, output]}}
  - copy: {from: table, to: spare, from-offset: 3, size: 40}
  - kernel:
      source: &add |
        typedef struct { global int *at; } pointer;
        kernel void add(global const pointer *table, global int *more) {
            size_t i = get_global_id(0);
            if (table) table[2].at[i] = table[1].at[i] + more[i] + (table[0].at != 0);
        }
      args: [{object: table, offset: 24}, {object: input, offset: 256}]
      indirect: [output]
      writes: [output]
      global: [64]
  - read: {from: output, want: {type: int, ramp: [80, 2]}}
  - map-read: {from: table, want: {pointers: [null, {object: input, offset: 64}, output]}}
  - release: output
  # The addresses outlast the memory, but the kernel's set of pointers does not.
  - verify: {object: spare, size: 40}
  - kernel: {source: *add, args: [null, input], writes: [], global: [64]}
