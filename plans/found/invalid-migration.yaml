# yaml-language-server: $schema=../../schema/plan.schema.json
# Oclgrind accepts it. API, "Migrating Memory Objects": flags that are neither 0 nor of the two kinds give CL_INVALID_VALUE.
version: 1
name: found-invalid-migration
description: A migration with an unknown flag is refused.
spec: Migrating Memory Objects

matrix:
  object: [buffer, image]

steps:
  - {create-buffer: {name: buffer, size: 4}, if: "$(object == 'buffer')"}
  - {create-image: {name: image, size: [1, 1], format: RGBA/UNSIGNED_INT8}, if: "$(object == 'image')"}
  - {migrate: {objects: $object, flags: 8}, expect: {error: INVALID_VALUE}}
