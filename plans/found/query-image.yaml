# yaml-language-server: $schema=../../schema/plan.schema.json
# rusticl 22.3 gives the image's size as its slice pitch, and Intel's runtime gives an address as the host pointer.
# OpenCL API, "Image Object Queries" and "Memory Object Queries": they are 0 and NULL.
version: 1
name: found-query-image
description: A 2D image has no slice pitch, and an image that was given no host memory has no host pointer.
spec: "$(ask == 'MEM_HOST_PTR' ? 'Memory Object Queries' : 'Image Object Queries')"

matrix:
  ask: [IMAGE_SLICE_PITCH, MEM_HOST_PTR]

steps:
  - create-image: {name: image, type: "$(ask == 'MEM_HOST_PTR' ? '1d-buffer' : '2d')", size: "$(ask == 'MEM_HOST_PTR' ? [8] : [8, 4])", format: RGBA/UNSIGNED_INT8}
  - query: {of: image, name: $ask}
