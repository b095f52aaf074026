# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 crashes in clReleaseMemObject. API, "Creating Buffer Objects": sub-buffers may overlap, and each is an
# object with its own reference count.
version: 1
name: found-release-sub-buffers
description: Sub-buffers that start at one offset can be released in any order.
spec: Creating Buffer Objects

steps:
  - create-buffer: {name: parent, size: 255, data: {ramp: [1, 1]}}
  - create-buffer: {name: first, of: parent, size: 65}
  - create-buffer: {name: second, of: parent, size: 6}
  - create-buffer: {name: third, of: parent, data: {ramp: [51, 1]}}
  - release: first
  - verify: {object: second}
  - verify: {object: third}
