# yaml-language-server: $schema=../../schema/plan.schema.json
# Oclgrind completes the marker, or a barrier, while the write is still queued. API, "Markers, Barriers and Waiting
# for Events": without a wait list, it waits for all the commands that were enqueued before it.
version: 1
name: found-early-marker
description: A marker in an out-of-order queue completes after the commands ahead of it, even if nothing flushes them.
spec: Markers, Barriers and Waiting for Events

steps:
  - create-queue: {name: unordered, out-of-order: true}
  - create-buffer: {name: buffer, size: 4}
  - {write: {to: buffer, data: 2}, queue: unordered, sync: enqueue}
  - {marker: unordered, sync: enqueue, id: marked}
  - wait: marked
  - read: {from: buffer}
