# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 crashes in the migration or in the next read of the sub-buffer, or refuses it.
# API, "Migrating Memory Objects": it takes any valid memory object.
version: 1
name: found-migrate-sub-buffer
description: A sub-buffer can be migrated to the host, and so can a buffer that has been written through one.
spec: Migrating Memory Objects

matrix:
  moved:
    - {name: part, object: part, flags: null}
    - {name: part-of-host-memory, object: part, flags: USE_HOST_PTR}
    - {name: whole, object: whole, flags: USE_HOST_PTR}
    - {name: whole-copied, object: whole, flags: COPY_HOST_PTR}
    - {name: whole-plain, object: whole, flags: null}

steps:
  - create-buffer: {name: whole, size: 8192, flags: $moved.flags, data: {ramp: [1, 1]}}
  - create-buffer: {name: part, of: whole, offset: 4096}
  - {map-write: {to: part, data: 7}, if: "$(moved.object == 'whole')"}
  - migrate: {objects: $moved.object, flags: HOST}
  - {verify: {object: part}, if: "$(moved.name == 'whole-plain')"}
  - verify: {object: whole}
