# yaml-language-server: $schema=../../schema/plan.schema.json
# Intel's CPU runtime gives an address, as it does in query-image. API, "Memory Object Queries": CL_MEM_HOST_PTR is
# NULL for an object that was not created with USE_HOST_PTR.
version: 1
name: found-view-host-pointer
description: A 2D image over a buffer without host memory has no host pointer.
spec: Memory Object Queries

steps:
  - create-buffer: {name: buffer, size: 4096}
  - create-image: {name: image, of: buffer, size: [1, 1], format: RGBA/UNSIGNED_INT8, pitch: 4096}
  - query: {of: image, name: MEM_HOST_PTR}
