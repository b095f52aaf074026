# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 3.1 and 7.1 give the third row in the place of the second. API, "Migrating Memory Objects": only
# CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED lets a migration change what an object holds.
version: 1
name: found-migrate-pitched
description: An image that was created from padded rows keeps its pixels when it migrates to the host.
spec: Migrating Memory Objects

matrix:
  flag: [COPY_HOST_PTR, USE_HOST_PTR]

steps:
  - create-image: {name: image, size: [1, 3], format: RGBA/UNSIGNED_INT8, pitch: 8, flags: $flag, data: 0}
  - write: {to: image, data: {ramp: [1, 1]}}
  - migrate: {objects: image, flags: HOST}
  - read: {from: image}
