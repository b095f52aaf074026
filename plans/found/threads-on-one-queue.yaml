# yaml-language-server: $schema=../../schema/plan.schema.json
# Oclgrind crashes, or gives wrong data. API, "Multiple Host Threads": all calls but those that set a kernel's
# arguments are thread-safe.
version: 1
name: found-threads-on-one-queue
description: Two host threads may write and read their own buffers through one queue.
spec: Multiple Host Threads

# Long writes let the threads meet even on one core.
loops: 20

steps:
  - threads:
      - &thread
        - create-buffer: {name: own, size: 1MiB}
        - {write: {to: own, data: 1}, repeat: 10}
        - read: {from: own}
      - *thread
