# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 3.1 crashes. OpenCL C, "Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch": these
# calls may follow a condition that is the same for all work-items. Here none of them returns.
version: 1
name: found-return-before-barrier
description: A kernel can make async copies on both sides of a barrier, after a return that it does not take.
spec: C, Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch

steps:
  - create-buffer: {name: words, size: 8, data: {type: uint, values: [7, 0]}}
  - kernel:
      source: |
        kernel void copy(global uint *words, uint n) {
            local uint tile[1];
            if (n == 0) return;
            event_t copied = async_work_group_copy(tile, words, n, 0);
            wait_group_events(1, &copied);
            barrier(CLK_LOCAL_MEM_FENCE);
            copied = async_work_group_copy(words + 1, tile, n, 0);
            wait_group_events(1, &copied);
        }
      args: [words, {type: uint, value: 1}]
      global: 4
      local: 4
  - read: {from: words, want: {type: uint, value: 7}}
