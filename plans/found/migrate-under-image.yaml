# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 reads the image from memory that it has given to the next allocation, as in migrate-1d-buffer. API,
# "Migrating Memory Objects": a migration keeps the contents.
version: 1
name: found-migrate-under-image
description: A 1d-buffer image keeps its pixels when its buffer is migrated to the host.
spec: Migrating Memory Objects

steps:
  - create-buffer: {name: buffer, size: 4, data: {ramp: [1, 1]}}
  - create-image: {name: row, of: buffer, size: [1], format: RGBA/UNSIGNED_INT8, data: {ramp: [51, 1]}}
  - migrate: {objects: buffer, flags: HOST}
  - create-buffer: {name: next, size: 4, data: {ramp: [151, 1]}}
  - copy: {from: row, to: next}
  - verify: {object: next}
