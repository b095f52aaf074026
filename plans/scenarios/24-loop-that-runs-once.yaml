# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/pocl/pocl/issues/2027
version: 1
name: loop-that-runs-once
description: A loop over small private arrays, which ends after one round, is not optimised into a crash.

requires:
  that: ["$(device.profile == 'FULL_PROFILE' || device.extensions contains 'cles_khr_int64')"]

setup:
  - create-buffer: {name: count, size: 4}
  - build:
      name: program
      source: |
        void zero(ulong *set, ulong words) { for (ulong i = 0; i < words; i++) set[i] = 0; }
        void merge(ulong *x, ulong *y, ulong *both, ulong words) { for (ulong i = 0; i < words; i++) both[i] = x[i] | y[i]; }

        kernel void count_full(global int *count) {
            ulong own[2] = {get_global_id(0), 0};
            ulong merged[2] = {0, 0};
            do {
                zero(merged, 2);
                merge(own, merged, merged, 2);
            } while (own[0] != merged[0]);
            if (popcount(merged[0]) + popcount(merged[1]) > 3) atomic_inc(count);
        }

steps:
  - write: {to: count, data: 0}
  - kernel: {program: program, args: [count], global: 64, local: 1}
  # So many of the numbers below 64 have more than three bits set.
  - read: {from: count, want: {type: int, value: 22}}
