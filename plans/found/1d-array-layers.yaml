# yaml-language-server: $schema=../../schema/plan.schema.json
# call=map and call=between-arrays are a fault: rusticl 22.3 loses the layer, and may write past an image. API, "Mapping
# Image Objects" and "Reading, Writing and Copying Image Objects": the second coordinate picks the layer.
# call=copy is unclear, and its report says so: the specification does not say that the layers of a 1D array match the
# rows of a 2D image.
version: 1
name: found-1d-array-layers
description: Maps and copies reach the second layer of a 1D array.

matrix:
  call: [map, copy, between-arrays]

steps:
  - create-image: {name: array, type: 1d-array, size: [1, 2], format: RGBA/UNSIGNED_INT8, data: pattern}
  - {map-read: {from: array, origin: [0, 1]}, if: "$(call == 'map')"}
  - {create-image: {name: flat, size: [1, 2], format: RGBA/UNSIGNED_INT8, data: pattern}, if: &copies "$(call == 'copy')"}
  - {copy: {from: array, to: flat}, if: *copies}
  - {verify: {object: flat}, if: *copies}
  - create-image: {name: other, type: 1d-array, size: [1, 2], format: RGBA/UNSIGNED_INT8, data: pattern}
    if: &arrays "$(call == 'between-arrays')"
  - {copy: {from: array, to: other, from-origin: [0, 1]}, if: *arrays}
  - {verify: {object: other}, if: *arrays}
