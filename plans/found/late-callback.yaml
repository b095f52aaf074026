# yaml-language-server: $schema=../../schema/plan.schema.json
# Oclgrind never calls it. API, "Event Objects", clSetEventCallback: a callback is called when the status is equal to
# or past the one that it is for, and all callbacks are called before the event is destroyed.
version: 1
name: found-late-callback
description: A callback is called even if its event was complete before it was registered.
spec: Event Objects

timeout: 3s

steps:
  - {marker: default, id: done}
  - callback: {on: done}
