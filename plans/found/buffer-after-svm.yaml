# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 returns CL_INVALID_KERNEL_ARGS. API, "Setting Kernel Arguments": an argument holds what it was last set to.
version: 1
name: found-buffer-after-svm
description: A kernel argument that has been SVM can be set to a buffer.
spec: Setting Kernel Arguments

steps:
  - create-buffer: {name: buffer, size: 1, data: pattern}
  - create-svm: {name: svm, size: 1, data: pattern}
  - kernel-read-verify: {from: svm}
  - kernel-read-verify: {from: buffer}
