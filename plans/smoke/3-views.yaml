# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: smoke-views
description: Objects that are made from another object, or from host memory with padded rows.

matrix:
  made: [sub-buffer, 1d-buffer, USE_HOST_PTR, COPY_HOST_PTR]

steps:
  - create-buffer: {name: parent, size: 128KiB, data: pattern}
  - {create-buffer: {name: child, of: parent, offset: 64KiB, size: 1204}, if: "$(made == 'sub-buffer')"}
  - {create-image: {name: child, of: parent, size: [301], format: RGBA/UNSIGNED_INT8}, if: "$(made == '1d-buffer')"}
  - create-image: {name: child, size: [37, 11], format: RGBA/UNSIGNED_INT8, flags: $made, pitch: 256, data: pattern}
    if: "$(made endsWith 'HOST_PTR')"
  - read: {from: child}
  - write: {to: parent}
  - map-read: {from: child}
  - write: {to: child}
  - verify: {object: child}
  - verify: {object: parent}
