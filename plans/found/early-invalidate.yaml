# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 completes the map while the read is still running, in some loops. API, "Host-Side and Device-Side Commands":
# a command comes after those before it in an in-order queue, and after those in its wait list.
version: 1
name: found-early-invalidate
description: A write-invalidate map waits for the commands ahead of it.
spec: Host-Side and Device-Side Commands

loops: 200

setup:
  - create-buffer: {name: buffer, size: 3, data: pattern}

steps:
  - map-write: {to: buffer}
  - {read: {from: buffer}, sync: none, id: fetched}
  - {map-write: {to: buffer, access: write-invalidate}, wait-for: fetched}
