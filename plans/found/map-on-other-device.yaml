# yaml-language-server: $schema=../../schema/plan.schema.json
# On Intel's CPU runtime the second map completes before the read, in most loops. API, "Host-Side and Device-Side
# Commands": the commands of an in-order queue complete in the order in which they were enqueued.
version: 1
name: found-map-on-other-device
description: A map waits for the commands ahead of it, even if another device has the buffer mapped.
spec: Host-Side and Device-Side Commands

requires: {sub-devices: 2}
loops: 300

setup:
  - create-queue: {name: other, device: 1}
  - create-buffer: {name: mapped, size: 4, data: 1}
  - create-buffer: {name: ahead, size: 2MiB}
  - {map: {object: mapped, as: view, access: read}, queue: other}

steps:
  - {write: {to: ahead, data: 7}, sync: none}
  - {read: {from: ahead, size: 4}, sync: none}
  - map-read: {from: mapped}
