# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 returns CL_SUCCESS. API, "Event Objects", clWaitForEvents: it returns an error if an event's status is
# negative.
version: 1
name: found-wait-for-failure
description: A wait for a user event that has been set to an error says so.
spec: Event Objects

steps:
  - create-event: gate
  - set-event: {name: gate, status: -1}
  - wait: [gate]
