# yaml-language-server: $schema=../../schema/plan.schema.json
# call=map is a fault: rusticl 22.3 loses the layer. API, "Mapping Image Objects": the second coordinate picks it.
# call=copy is unclear, and its report says so: rusticl copies other pixels, and may write past an image, but the
# specification does not say that the layers of a 1D array match the rows of a 2D image.
version: 1
name: found-1d-array-layers
description: Maps and copies reach the second layer of a 1D array.
spec: "$(call == 'map' ? 'Mapping Image Objects' : 'Reading, Writing and Copying Image Objects')"

matrix:
  call: [map, copy]

steps:
  - create-image: {name: array, type: 1d-array, size: [1, 2], format: RGBA/UNSIGNED_INT8, data: {ramp: [1, 1]}}
  - {map-read: {from: array, origin: [0, 1]}, if: "$(call == 'map')"}
  - {create-image: {name: flat, size: [1, 2], format: RGBA/UNSIGNED_INT8, data: {ramp: [51, 1]}}, if: &copies "$(call == 'copy')"}
  - {copy: {from: array, to: flat}, if: *copies}
  - {verify: {object: flat}, if: *copies}
