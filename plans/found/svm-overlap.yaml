# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 7.1 crashes in the call, if it is asked for an event.
# API, "Shared Virtual Memory", clEnqueueSVMMemcpy: it must return CL_MEM_COPY_OVERLAP.
version: 1
name: found-svm-overlap
description: A copy between overlapping bytes of SVM must be refused with an error.
spec: Shared Virtual Memory

steps:
  - create-svm: {name: memory, size: 64, data: {ramp: [1, 1]}}
  - {copy: {from: memory, to: memory, to-offset: 8, size: 16}, expect: {error: MEM_COPY_OVERLAP}}
