# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA's compiler writes assembly that its own assembler refuses. OpenCL API, "Options for Querying Kernel
# Argument Information": the option only keeps information about the parameters.
version: 1
name: found-bare-kernel
description: A kernel without parameters can be built with -cl-kernel-arg-info.
spec: Options for Querying Kernel Argument Information

steps:
  - build: {name: bare, source: "kernel void k() {}", options: -cl-kernel-arg-info}
