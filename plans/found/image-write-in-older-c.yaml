# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 7.1 does not declare write_imageui with -cl-std=CL1.2. C, "Built-in Image Write Functions": every version has it.
version: 1
name: found-image-write-in-older-c
description: A kernel in OpenCL C 1.2 can write an image.
spec: C, Built-in Image Write Functions

steps:
  - create-image: {name: image, size: [1, 1], format: RGBA/UNSIGNED_INT8}
  - kernel:
      source: "kernel void k(write_only image2d_t image) { write_imageui(image, (int2)(0), (uint4)(7)); }"
      options: -cl-std=CL1.2
      args: [image]
      global: 1
  - read: {from: image, want: 7}
