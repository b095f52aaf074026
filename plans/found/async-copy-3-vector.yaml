# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 leaves out the fourth part. OpenCL C, "Async Copies From Global to Local Memory, Local to Global Memory, and
# Prefetch": for a vector of three, both asynchronous copies behave as they do for one of four.
version: 1
name: found-async-copy-3-vector
description: An asynchronous copy moves a vector of three with its padding.
spec: C, Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch

matrix:
  via:
    - {name: async, type: long3}
    - {name: strided, type: ushort3}

steps:
  - create-buffer: {name: source, size: 32, data: {ramp: [1, 1]}}
  - create-buffer: {name: target, size: 32, data: 0}
  - kernel-copy: {from: source, to: target, via: $via.name, type: $via.type}
  - verify: {object: target}
