# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 answers with the pointer that it copied from. API, "Memory Object Queries": without USE_HOST_PTR the
# answer is NULL.
version: 1
name: found-copied-host-pointer
description: An image that was made with COPY_HOST_PTR has no host pointer.
spec: Memory Object Queries

steps:
  - create-image: {name: image, size: [1, 1], format: RGBA/UNSIGNED_INT8, flags: COPY_HOST_PTR, data: 1}
  - query: {of: image, name: MEM_HOST_PTR}
