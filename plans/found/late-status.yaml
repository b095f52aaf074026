# yaml-language-server: $schema=../../schema/plan.schema.json
# rusticl 22.3 answers SUBMITTED, now and then. API, "Host-Side and Device-Side Commands": in an in-order queue, a
# command starts only once those before it are complete.
version: 1
name: found-late-status
description: A command is complete once a later one in its queue is.
spec: Host-Side and Device-Side Commands

loops: 4000

setup:
  - create-buffer: {name: buffer, size: 4}

steps:
  - {marker: default, sync: enqueue, id: first}
  - write: {to: buffer, data: 1}
  - query: {of: first, name: EVENT_COMMAND_EXECUTION_STATUS}
