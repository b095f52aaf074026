# yaml-language-server: $schema=../../schema/plan.schema.json
# All five CPU drivers accept an empty region in some of these calls. Some also accept one outside the image, and a
# larger write then damages the heap. API, the errors of each call: both are CL_INVALID_VALUE.
version: 1
name: found-invalid-image-regions
description: A command on an image is refused if its region is empty, or lies outside the image.
spec: Image Objects

matrix:
  place:
    - {name: empty, origin: [1, 1], region: [0, 1]}
    - {name: past-width, origin: [2, 0], region: [1, 1]}
    - {name: past-layers, origin: [0, 2], region: [1, 1]}
  call: [read, write, fill, map, copy, copy-to-buffer]

steps:
  - create-image: {name: image, type: 1d-array, size: [2, 2], format: RGBA/UNSIGNED_INT8, data: 1}
  - {create-image: {name: other, type: 1d-array, size: [4, 4], format: RGBA/UNSIGNED_INT8}, if: "$(call == 'copy')"}
  - {create-buffer: {name: other, size: 8}, if: "$(call == 'copy-to-buffer')"}
  - {read: {from: image, origin: $place.origin, region: $place.region}, if: "$(call == 'read')", expect: &refusal {error: INVALID_VALUE}}
  - {write: {to: image, origin: $place.origin, region: $place.region, data: 2}, if: "$(call == 'write')", expect: *refusal}
  - {fill: {to: image, origin: $place.origin, region: $place.region, data: 2}, if: "$(call == 'fill')", expect: *refusal}
  - {map: {object: image, as: view, origin: $place.origin, region: $place.region}, if: "$(call == 'map')", expect: *refusal}
  - {copy: {from: image, to: other, origin: $place.origin, region: $place.region}, if: "$(call startsWith 'copy')", expect: *refusal}
