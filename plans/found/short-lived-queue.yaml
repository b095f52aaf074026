# yaml-language-server: $schema=../../schema/plan.schema.json
# On Intel's CPU runtime a wait never returns, in some loop. The thread that ran an earlier fill was the last to hold its queue,
# and waits for itself as it deletes it. API, "Command-Queues": a released queue is deleted once its commands have finished.
version: 1
name: found-short-lived-queue
description: An out-of-order queue can be released as soon as it has been given its command.
spec: Command-Queues

requires: {sub-devices: 2}
loops: 12000
timeout: 5s

setup:
  - create-buffer: {name: buffer, size: 4KiB}

steps:
  - create-queue: {name: short-lived, device: 1, out-of-order: true}
  - {fill: {to: buffer, data: 1}, queue: short-lived, sync: none, id: filled}
  - release: short-lived
  - wait: filled

teardown:
  - verify: {object: buffer}
