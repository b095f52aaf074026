# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 says READ_WRITE. API, "Memory Object Queries": CL_MEM_FLAGS is what was given, here 0. "Creating Image
# Objects": a 1D image buffer inherits its buffer's access, and has no default. So 0 and READ_ONLY are both right.
version: 1
name: found-1d-buffer-flags
description: A 1d-buffer image over a READ_ONLY buffer does not claim to be READ_WRITE.
spec: Memory Object Queries

steps:
  - create-buffer: {name: buffer, size: 4, flags: READ_ONLY}
  - create-image: {name: image, of: buffer, size: [1], format: RGBA/UNSIGNED_INT8}
  - query: {of: image, name: MEM_FLAGS}
