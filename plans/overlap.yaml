# yaml-language-server: $schema=../schema/plan.schema.json
# AMD's TransferOverlap: two buffers take turns on one in-order queue.
version: 1
name: overlap
description: Fill one buffer through a mapping while a kernel checks the other.

params:
  size: 16MiB
  passes: "$(device.type == 'gpu' ? 45 : 1)"         # where the trial runs start
  wavefronts: "$(device.type == 'gpu' ? 7 : nil)"    # of 64 work-items, for each compute unit
  flags: "$(device.vendor contains 'Advanced Micro Devices' ? 'USE_PERSISTENT_MEM_AMD' : 'ALLOC_HOST_PTR')"
  items: "$(wavefronts == nil ? nil : device.max_compute_units * wavefronts * 64)"
  group: "$(device.type == 'gpu' ? 64 : nil)"

# As many passes as keep the kernel busy while the host writes.
balance: {param: passes}

matrix:
  serial: [false, true]

warmup: 3
loops: 47

setup:
  - create-buffer: {name: a, size: $size, flags: $flags, data: pattern}
  - create-buffer: {name: b, size: $size, flags: $flags, data: pattern}

# Each map comes before the kernel. Behind it in the queue, it would wait for the kernel too.
steps:
  - map: {object: b, as: next, access: write}
  - overlap:
      serial: $serial
      device:
        - kernel-read-verify: {from: a, passes: $passes, global: $items, local: $group}
          label: Kernel checks a
      host:
        - write: {to: next}
          label: Host fills b
  - unmap: next

  - map: {object: a, as: next, access: write}
  - overlap:
      serial: $serial
      device:
        - kernel-read-verify: {from: b, passes: $passes, global: $items, local: $group}
          label: Kernel checks b
      host:
        - write: {to: next}
          label: Host fills a
  - unmap: next

teardown:
  - verify: {object: a}
