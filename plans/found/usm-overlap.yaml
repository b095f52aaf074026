# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: usm-overlap
description: A copy between overlapping bytes of USM must be refused with an error.

setup:
  - create-usm: {name: memory, size: 640, kind: device, data: pattern}

steps:
  - {copy: {from: memory, to: memory, to-offset: 8, size: 64}, expect: {error: MEM_COPY_OVERLAP}}
