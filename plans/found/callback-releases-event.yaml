# yaml-language-server: $schema=../../schema/plan.schema.json
# PoCL 3.1 and Oclgrind crash, in some loop. API, "Event Objects", clSetEventCallback: a callback may make any call
# that does not block, and clReleaseEvent does not.
version: 1
name: found-callback-releases-event
description: A callback may release the last reference to its own user event.
spec: Event Objects

loops: 200
timeout: 2s

steps:
  - create-event: gate
  - callback:
      on: gate
      do:
        - release: gate
  - set-event: gate
