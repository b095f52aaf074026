# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: lifetime-migration
description: Do a buffer's bytes survive being moved to the host and back, also if its parent is released meanwhile?
spec: Migrating Memory Objects

matrix:
  flag: [READ_WRITE, ALLOC_HOST_PTR, USE_HOST_PTR]
  moved: [whole, view]

loops: 3

steps:
  - create-buffer: {name: whole, size: 1MiB, flags: $flag, data: pattern}
  - create-buffer: {name: view, of: whole, offset: 512KiB}
  - {write: {to: $moved}, sync: enqueue}
  - {migrate: {objects: [$moved], flags: HOST}, sync: enqueue}
  - {release: "$(moved == 'view' ? 'whole' : 'view')"}
  - map-read: {from: $moved}
  - {migrate: {objects: [$moved]}, sync: enqueue}
  - read: {from: $moved}
  # This may lose the old bytes, but not those that are written after it.
  - {migrate: {objects: [$moved], flags: CONTENT_UNDEFINED}, sync: enqueue}
  - {write: {to: $moved}, sync: enqueue}
  - read: {from: $moved}
