# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 7.1 builds the kernel, but leaves a symbol undefined in it, and ends its launch with an error. API, "Compiler
# Options": -cl-opt-disable only turns optimisations off.
version: 1
name: found-unoptimised-strided-copy
description: A kernel that calls async_work_group_strided_copy runs when it is built with -cl-opt-disable.
spec: Compiler Options

steps:
  - create-buffer: {name: from, size: 16, data: {ramp: [1, 1]}}
  - create-buffer: {name: to, size: 16}
  - kernel-copy: {from: from, to: to, via: strided, options: -cl-opt-disable}
  - read: {from: to}
