# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: lifetime-leaks
description: Does the process get its memory back when a buffer, an image or a queue is used and released, over and over?

matrix:
  made: [buffer, view, image, retained, queue]

warmup: 4
loops: 48
# Losing every loop's object would come to 48 MiB.
max-growth: 16MiB

steps:
  - {create-queue: {name: queue}, if: "$(made == 'queue')"}
  - {create-buffer: {name: buffer, size: 1MiB}, if: "$(made != 'image')"}
  - {create-buffer: {name: view, of: buffer}, if: "$(made == 'view')"}
  - {create-image: {name: image, size: [512, 512], format: RGBA/UNSIGNED_INT8}, if: "$(made == 'image')"}
  - {retain: buffer, if: "$(made == 'retained')"}
  - group:
      - write: {to: &used "$(made in ['view', 'image'] ? made : 'buffer')"}
      - map-read: {from: *used}
    queue: "$(made == 'queue' ? 'queue' : 'default')"
