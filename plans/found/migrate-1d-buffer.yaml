# yaml-language-server: $schema=../../schema/plan.schema.json
# After a migration to the host, NVIDIA 580 reads the image from memory that it has given to the next allocation. With
# CONTENT_UNDEFINED it discards the rest of the image's buffer too. API, "Migrating Memory Objects": only that flag
# loses contents, and only those of the objects that are named.
version: 1
name: found-migrate-1d-buffer
description: A migration keeps the pixels of a 1d-buffer image, and the rest of its buffer.
spec: Migrating Memory Objects

matrix:
  flag: [HOST, CONTENT_UNDEFINED]

steps:
  - create-buffer: {name: buffer, size: 8, flags: USE_HOST_PTR, data: {ramp: [1, 1]}}
    if: &discards "$(flag == 'CONTENT_UNDEFINED')"
  - {create-image: {name: row, of: buffer, size: [1], format: RGBA/UNSIGNED_INT8}, if: *discards}
  - create-image: {name: row, type: 1d-buffer, size: [1], format: RGBA/UNSIGNED_INT8, data: {ramp: [1, 1]}}
    if: &keeps "$(flag == 'HOST')"
  - migrate: {objects: row, flags: $flag}
  - {write: {to: row, data: 7}, if: *discards}
  - {create-svm: {name: next, size: 1, data: 101}, if: *keeps}
  - verify: {object: "$(flag == 'HOST' ? 'row' : 'buffer')"}
