# yaml-language-server: $schema=../../schema/plan.schema.json
# On NVIDIA 580 the parent's second byte is as it was created. API, "Creating Buffer Objects":
# a sub-buffer is a region of its parent's data.
version: 1
name: found-lost-sub-buffer-write
description: What was written through a sub-buffer stays after its release, when another is written.
spec: Creating Buffer Objects

steps:
  - create-buffer: {name: parent, size: 2, flags: COPY_HOST_PTR, data: {ramp: [1, 1]}}
  - create-buffer: {name: first, of: parent, data: {ramp: [51, 1]}}
  - release: first
  - create-buffer: {name: second, of: parent, size: 1, data: 151}
  - verify: {object: parent}
