# yaml-language-server: $schema=../../schema/plan.schema.json
# rusticl 22.3 destroys the buffer only with the kernel. API, "Setting Kernel Arguments": a kernel may not hold a
# reference to its arguments.
version: 1
name: found-kernel-keeps-argument
description: A buffer is destroyed on its release, even if it is still the argument of a kernel.
spec: Setting Kernel Arguments

timeout: 10s

steps:
  - create-buffer: {name: buffer, size: 4}
  - callback: {on: buffer}
  - kernel: {source: "kernel void k(global int *p) { *p = 1; }", args: [buffer], global: 1}
  - release: buffer
