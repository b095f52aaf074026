# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 7.1 crashes in the call. cl_intel_unified_shared_memory, "Filling and Copying Unified Shared Memory":
# it must return CL_MEM_COPY_OVERLAP.
version: 1
name: found-usm-overlap
description: A copy between overlapping bytes of USM must be refused with an error.
spec: cl_intel_unified_shared_memory, Filling and Copying Unified Shared Memory

setup:
  - create-usm: {name: memory, size: 640, kind: device}

steps:
  - {copy: {from: memory, to: memory, to-offset: 8, size: 64}, expect: {error: MEM_COPY_OVERLAP}}
