# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/intel/llvm/issues/12177, where the calls came from a SYCL runtime.
version: 1
name: barriers-on-threads
description: Can two threads that share no queue and no event each enqueue barriers into an empty queue?
spec: Multiple Host Threads

params:
  rounds: 64

loops: 16

steps:
  - threads:
      - &worker
        - create-queue: {name: own}
        - create-buffer: {name: result, size: 64}
        - repeat: $rounds
          group:
            - {barrier: own, sync: none, id: empty}
            - {barrier: own, wait-for: empty}
        # The queue must still work.
        - {write: {to: result}, queue: own}
        - {read: {from: result}, queue: own}
      - *worker
