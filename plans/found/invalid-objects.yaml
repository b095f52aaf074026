# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL, rusticl and Oclgrind answer the query. Intel's CPU runtime gives CL_INVALID_HOST_PTR for the sub-buffer, and
# CL_INVALID_VALUE for the map. API, the errors of clGetImageInfo, clCreateSubBuffer and clEnqueueMapImage.
version: 1
name: found-invalid-objects
description: A buffer is no image, a sub-buffer takes no host memory, and a HOST_WRITE_ONLY image cannot be mapped for reading.
spec: "$(call == 'query' ? 'Image Object Queries' : call == 'map' ? 'Mapping Image Objects' : 'Creating Buffer Objects')"

matrix:
  call: [query, sub-buffer, map]

steps:
  - {create-buffer: {name: buffer, size: 16}, if: "$(call != 'map')"}
  - {create-image: {name: image, size: [1, 1], format: RGBA/UNSIGNED_INT8, flags: HOST_WRITE_ONLY}, if: "$(call == 'map')"}
  - {query: {of: buffer, name: IMAGE_WIDTH}, if: "$(call == 'query')", expect: {error: INVALID_MEM_OBJECT}}
  - {create-buffer: {name: part, of: buffer, flags: USE_HOST_PTR}, if: "$(call == 'sub-buffer')", expect: {error: INVALID_VALUE}}
  - {map: {object: image, as: view, access: read}, if: "$(call == 'map')", expect: {error: INVALID_OPERATION}}
