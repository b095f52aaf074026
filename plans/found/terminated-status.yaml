# yaml-language-server: $schema=../../schema/plan.schema.json
# Intel's CPU runtime gives CL_COMPLETE. API, "Event Objects": a command that waits for a user event which is set to
# an error is terminated, and a terminated command's status is negative.
version: 1
name: found-terminated-status
description: A command that waits for a failed user event has an error for its status.
spec: Event Objects

steps:
  - create-event: gate
  - {marker: default, sync: enqueue, wait-for: gate}
  - set-event: {name: gate, status: -1}
