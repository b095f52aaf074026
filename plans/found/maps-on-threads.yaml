# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 3.1 and 7.1 crash, in some loop. API, "Multiple Host Threads": these calls are thread-safe, and "Accessing Mapped
# Regions of a Memory Object" lets mappings for reading overlap.
version: 1
name: found-maps-on-threads
description: Several host threads may map one buffer for reading at the same time.
spec: Multiple Host Threads

loops: 20

setup:
  - create-buffer: {name: input, size: 4KiB, data: {ramp: [1, 1]}}

steps:
  - threads:
      - &thread
        - {map-read: {from: input}, repeat: 20}
      - *thread
      - *thread
      - *thread
