# yaml-language-server: $schema=../../schema/plan.schema.json
# Oclgrind answers with the sub-buffer's offset. API, "Memory Object Queries": CL_MEM_HOST_PTR is NULL unless the
# parent has USE_HOST_PTR.
version: 1
name: found-plain-sub-buffer-pointer
description: A sub-buffer of a buffer without host memory has no host pointer.
spec: Memory Object Queries

steps:
  - create-buffer: {name: parent, size: 8192}
  - create-buffer: {name: part, of: parent, offset: 4096}
  - query: {of: part, name: MEM_HOST_PTR}
