# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: events-order
description: Markers and barriers end after what they follow, by the data and by the profiling times, within a queue and across two.
spec: Markers, Barriers and Waiting for Events

matrix:
  fence: [marker, barrier]
  queues: [in-order, out-of-order, two]

loops: 3

setup:
  - create-queue: {name: first, out-of-order: "$(queues == 'out-of-order')"}
  - {create-queue: {name: second}, if: "$(queues == 'two')"}
  - create-buffer: {name: a, size: 256KiB}
  - create-buffer: {name: b, size: 256KiB}

params:
  reader: "$(queues == 'two' ? 'second' : 'first')"

steps:
  - {write: {to: a}, queue: first, sync: none, id: write}
  - {copy: {from: a, to: b}, queue: first, sync: none, wait-for: write, id: copy}
  - {marker: first, sync: none, id: fence, if: "$(fence == 'marker')"}
  - {barrier: first, sync: none, id: fence, if: "$(fence == 'barrier')"}
  - {read: {from: b}, queue: $reader, wait-for: fence, id: read}
  - timestamps: [write, copy, fence, read]
