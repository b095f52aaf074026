# yaml-language-server: $schema=../../schema/plan.schema.json
# Intel's CPU runtime refuses the launch. cl_intel_unified_shared_memory, "Using Unified Shared Memory with Kernels":
# naming an allocation with CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL is enough to let a kernel reach it.
version: 1
name: found-usm-indirect
description: A kernel can be launched with USM that is named only by clSetKernelExecInfo.
spec: cl_intel_unified_shared_memory, Using Unified Shared Memory with Kernels

steps:
  - create-usm: {name: memory, size: 64}
  - kernel: {source: "kernel void nothing(int n) {}", args: [{type: int, value: 0}], indirect: [memory], global: 1}
