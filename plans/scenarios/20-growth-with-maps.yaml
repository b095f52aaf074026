# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/inducer/pyopencl/issues/332
version: 1
name: growth-with-maps
description: Does memory grow when each loop makes a buffer, fills it through a map and releases it before the unmap is over? It may only while unmaps are pending.
spec: Retaining and Releasing Memory Objects

loops: 100
max-growth: 32MiB

steps:
  - create-buffer: {name: data, size: 2MiB, flags: ALLOC_HOST_PTR}
  - map: {object: data, as: view, access: write}
  - write: {to: view}
  - {unmap: view, sync: enqueue}
  - release: data
