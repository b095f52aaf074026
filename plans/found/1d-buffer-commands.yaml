# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 3.1 refuses the copy to an image with CL_INVALID_MEM_OBJECT, and crashes in the others. API, "Image Objects":
# each of these calls takes a 1D image buffer.
version: 1
name: found-1d-buffer-commands
description: A 1d-buffer image can be copied, filled and written by a kernel.
spec: Image Objects

matrix:
  call: [copy-to-image, copy-to-buffer, fill, kernel]

steps:
  - create-image: {name: row, type: 1d-buffer, size: [1], format: RGBA/UNSIGNED_INT8, data: {ramp: [1, 1]}}
  - {create-image: {name: other, size: [1, 1], format: RGBA/UNSIGNED_INT8}, if: "$(call == 'copy-to-image')"}
  - {create-buffer: {name: other, size: 4}, if: "$(call == 'copy-to-buffer')"}
  - {copy: {from: row, to: other}, if: "$(call startsWith 'copy')"}
  - {fill: {to: row}, if: "$(call == 'fill')"}
  - {kernel-write: {to: row}, if: "$(call == 'kernel')"}
  - verify: {object: "$(call startsWith 'copy' ? 'other' : 'row')"}
