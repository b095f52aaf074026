# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/ooples/AiDotNet.Tensors/pull/418
# https://github.com/intel/compute-runtime/issues/568 reports the same of Level Zero.
version: 1
name: queue-per-thread
description: Does the driver survive eight threads that each create a queue at the same moment?
spec: Multiple Host Threads

loops: 50

setup:
  - create-buffer: {name: input, size: 4KiB, data: pattern}

steps:
  - threads:
      - &worker
        - create-queue: {name: own}
        - {read: {from: input}, queue: own}
      - *worker
      - *worker
      - *worker
      - *worker
      - *worker
      - *worker
      - *worker
