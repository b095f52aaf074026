# yaml-language-server: $schema=../../schema/plan.schema.json
# Intel's CPU runtime returns CL_INVALID_VALUE for the second migration. cl_intel_unified_shared_memory,
# "Unified Shared Memory Hints": that error is for unsupported flags, and a hint that cannot be followed is ignored.
version: 1
name: found-usm-migrate-twice
description: Shared USM can be migrated more than once.
spec: cl_intel_unified_shared_memory, Unified Shared Memory Hints

setup:
  - create-usm: {name: memory, size: 640, kind: shared, data: {ramp: [1, 1]}}

steps:
  - {migrate: {objects: memory, flags: HOST}, repeat: 2}
  - verify: {object: memory}
