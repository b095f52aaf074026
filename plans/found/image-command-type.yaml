# yaml-language-server: $schema=../../schema/plan.schema.json
# rusticl 22.3 gives the types of a rectangular write and of a fill of a buffer. API, "Event Objects", clGetEventInfo:
# each call has its own command type.
version: 1
name: found-image-command-type
description: The events of a write to an image and of its fill have the command types for images.
spec: Event Objects

matrix:
  call: [write, fill]

steps:
  - create-image: {name: image, size: [1, 1], format: RGBA/UNSIGNED_INT8}
  - {write: {to: image, data: 1}, id: done, if: "$(call == 'write')"}
  - {fill: {to: image, data: 1}, id: done, if: "$(call == 'fill')"}
  - query: {of: done, name: EVENT_COMMAND_TYPE}
