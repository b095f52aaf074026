# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 3.1 and 7.1 give CL_COMMAND_WRITE_BUFFER. API, "Event Objects", clGetEventInfo: the type follows from the call.
version: 1
name: found-1d-buffer-command-type
description: The event of a write to a 1d-buffer image has the command type for images.
spec: Event Objects

steps:
  - create-image: {name: image, type: 1d-buffer, size: [1], format: RGBA/UNSIGNED_INT8}
  - {write: {to: image, data: 1}, id: done}
  - query: {of: done, name: EVENT_COMMAND_TYPE}
