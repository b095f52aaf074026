# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 3.1 and 7.1 read 0. OpenCL C, "Mapping Image Channels to Color Values": an absent alpha reads as 1.
version: 1
name: found-absent-alpha
description: A kernel reads 1 for the alpha of an integer image that has none.
spec: C, Mapping Image Channels to Color Values

steps:
  - create-image: {name: image, size: [1, 1], format: R/UNSIGNED_INT8, data: pattern}
  - kernel-read-verify: {from: image}
