# yaml-language-server: $schema=../schema/plan.schema.json
version: 1
name: copycompute
description: A transfer on one queue against a kernel on another.

params:
  size: 16MiB
  passes: 45   # enough to keep the kernel busy during the transfer

matrix:
  serial: [false, true]

warmup: 2
loops: 16

setup:
  - create-queue: {name: transfers}
  - create-buffer: {name: resident, size: $size, flags: READ_ONLY, data: pattern}
  - create-buffer: {name: incoming, size: $size}
  # Most GPUs copy beside a kernel only from pinned memory.
  - create-buffer: {name: pinned, size: "$(size + 4 * KiB)", flags: ALLOC_HOST_PTR, data: pattern}
  - map: {object: pinned, as: source}

steps:
  - overlap:
      device:
        # Two starts take turns, so that a lost transfer leaves the wrong data.
        - copy: {from: source, from-offset: "$(loop % 2 * 4 * KiB)", to: incoming}
          label: Transfer
          queue: transfers
          id: transfer
        - kernel-read-verify: {from: resident, passes: $passes}
          label: Kernel
          wait-for: "$(serial ? ['transfer'] : [])"
  - verify: {object: incoming}
