# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 3.1 stores and reads other values. OpenCL C, "Conversion Rules for Half-Precision Floating-Point Channel Data
# Type": a value that a half can hold is kept.
version: 1
name: found-single-half
description: Kernels write and read an image with one HALF_FLOAT channel.
spec: C, Conversion Rules for Half-Precision Floating-Point Channel Data Type

matrix:
  kernel: [writes, reads]

steps:
  - create-image: {name: image, size: [1, 1], format: R/HALF_FLOAT, data: pattern}
  - {kernel-write: {to: image}, if: "$(kernel == 'writes')"}
  - {kernel-read-verify: {from: image}, if: "$(kernel == 'reads')"}
  - verify: {object: image}
