# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL answers CL_COMMAND_WRITE_BUFFER. API, "Event Objects", clGetEventInfo: the table of command types gives
# clEnqueueWriteImage only CL_COMMAND_WRITE_IMAGE.
version: 1
name: found-1d-buffer-command-type
description: A write to a 1d-buffer image has the command type of a write to an image.
spec: Event Objects

steps:
  - create-image: {name: image, type: 1d-buffer, size: [1], format: RGBA/UNSIGNED_INT8}
  - {write: {to: image, data: 1}, id: written}
  - query: {of: written, name: EVENT_COMMAND_TYPE}
