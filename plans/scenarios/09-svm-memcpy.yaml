# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/ROCm/ROCclr/issues/14
version: 1
name: svm-memcpy
description: A blocking clEnqueueSVMMemcpy takes ordinary host memory into coarse-grained SVM.
spec: Shared Virtual Memory

setup:
  - create-host: {name: memory, size: 1MiB, data: pattern}
  - create-svm: {name: shared, size: 1MiB}

steps:
  - {copy: {from: memory, to: shared}, sync: blocking}
  - map-read: {from: shared}
