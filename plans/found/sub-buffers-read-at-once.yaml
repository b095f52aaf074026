# yaml-language-server: $schema=../../schema/plan.schema.json
# On NVIDIA 580 the parent has other data in some loop, if other processes keep the GPU busy.
# API, "Creating Buffer Objects": overlapping sub-buffers may be read at the same time.
version: 1
name: found-sub-buffers-read-at-once
description: Kernels in two queues may read overlapping sub-buffers at the same time.
spec: Creating Buffer Objects

loops: 500

setup:
  - create-queue: {name: side}
  - create-buffer: {name: x, size: 1}
  - create-buffer: {name: y, size: 1}

steps:
  - create-buffer: {name: parent, size: 1, flags: COPY_HOST_PTR, data: 51}
  - create-buffer: {name: first, of: parent, data: pattern}
  - create-buffer: {name: second, of: parent}
  - {kernel-copy: {from: second, to: x}, queue: side, sync: none}
  - kernel-copy: {from: first, to: y}
  - verify: {object: parent}
  - finish: side
