# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 3.1 and rusticl never call it, and NVIDIA and PoCL 7.1 give it CL_COMPLETE. API, "Event Objects",
# clSetEventCallback: a callback is also called if its command is abnormally terminated, and then gets the error.
version: 1
name: found-failed-callback
description: The callback of a user event that is set to an error is called, with a negative status.
spec: Event Objects

timeout: 3s

steps:
  - create-event: gate
  - callback: {on: gate}
  - set-event: {name: gate, status: -1}
