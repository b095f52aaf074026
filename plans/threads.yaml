# yaml-language-server: $schema=../schema/plan.schema.json
version: 1
name: threads
description: Four host threads use one context at once, on one queue or on their own.
spec: Multiple Host Threads

params:
  size: 256KiB
  rounds: 8

matrix:
  work: [transfers, maps, maps-of-one, kernels, objects]
  queues: [own, shared]

loops: 4
timeout: 20s

setup:
  - create-queue: {name: shared}
  - create-buffer: {name: input, size: $size, flags: READ_ONLY, data: pattern}

steps:
  - threads:
      # Names that a thread makes are its own, so all four can have the same steps.
      - &thread
        - {create-queue: {name: own}, if: "$(queues == 'own')"}
        - create-buffer: {name: mine, size: $size}
        - repeat: $rounds
          queue: $queues
          group:
            - if: "$(work == 'transfers')"
              group:
                - {write: {to: mine}, sync: none}
                - {read: {from: mine}, sync: blocking}
                - copy: {from: input, to: mine}
                - read: {from: mine}
            - if: "$(work == 'maps')"
              group:
                - map-write: {to: mine}
                - map-read: {from: mine}
            # Any number of mappings for reading may overlap.
            - {map-read: {from: input}, if: "$(work == 'maps-of-one')"}
            - if: "$(work == 'kernels')"
              group:
                - {kernel-write: {to: mine}, sync: none}
                - kernel-read-verify: {from: mine}
                - kernel-read-verify: {from: input}
            - if: "$(work == 'objects')"
              group:
                - create-buffer: {name: brief, size: $size}
                - create-buffer: {name: view, of: input, size: "$(int(size / 2))"}
                - copy: {from: view, to: brief}
                - read: {from: brief, size: "$(int(size / 2))"}
                - release: view
                - release: brief
      - *thread
      - *thread
      - *thread

teardown:
  - verify: {object: input}
