# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 completes the migration while the read is still running. API, "Host-Side and Device-Side Commands": a
# command comes after those before it in an in-order queue.
version: 1
name: found-early-migrate
description: A migration waits for the commands ahead of it.
spec: Host-Side and Device-Side Commands

loops: 200

matrix:
  kind: [buffer, svm]

setup:
  - {create-buffer: {name: memory, size: 16KiB, data: {ramp: [1, 1]}}, if: "$(kind == 'buffer')"}
  - {create-svm: {name: memory, size: 16KiB, data: {ramp: [1, 1]}}, if: "$(kind == 'svm')"}

steps:
  - {read: {from: memory}, sync: none}
  - migrate: {objects: memory}
