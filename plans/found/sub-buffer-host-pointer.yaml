# yaml-language-server: $schema=../../schema/plan.schema.json
# Intel's CPU runtime adds the sub-buffer's size, not its origin. API, "Memory Object Queries": CL_MEM_HOST_PTR of a
# sub-buffer is its parent's host_ptr plus its origin.
version: 1
name: found-sub-buffer-host-pointer
description: A sub-buffer at the start of a USE_HOST_PTR buffer has that buffer's host pointer.
spec: Memory Object Queries

steps:
  - create-buffer: {name: parent, size: 64, flags: USE_HOST_PTR}
  - create-buffer: {name: part, of: parent, size: 16}
  - query: {of: part, name: MEM_HOST_PTR}
