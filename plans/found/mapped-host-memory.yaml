# yaml-language-server: $schema=../../schema/plan.schema.json
# rusticl 22.3 maps a 1d image elsewhere, and the layers of a 1D array at other addresses. API, "Mapping Image
# Objects": with USE_HOST_PTR, the pointer derives from the host memory, which is then current.
version: 1
name: found-mapped-host-memory
description: A mapping of a one-dimensional USE_HOST_PTR image shows its host memory.
spec: Mapping Image Objects

matrix:
  image:
    - {name: 1d, size: [1], pitch: null}
    - {name: 1d-array, size: [1, 3], pitch: [280, 560]}

steps:
  - create-image: {name: it, type: $image.name, size: $image.size, format: RGBA/UNSIGNED_INT8, flags: USE_HOST_PTR, pitch: $image.pitch, data: {ramp: [1, 1]}}
  - map-read: {from: it}
