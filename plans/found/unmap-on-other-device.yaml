# yaml-language-server: $schema=../../schema/plan.schema.json
# On Intel's CPU runtime the unmap completes before the read, in most loops. API, "Host-Side and Device-Side Commands":
# the commands of an in-order queue complete in the order in which they were enqueued.
version: 1
name: found-unmap-on-other-device
description: An unmap waits for the commands ahead of it, even if the map was made on another device.
spec: Host-Side and Device-Side Commands

requires: {sub-devices: 2}
loops: 100

setup:
  - create-queue: {name: other, device: 1}
  - create-buffer: {name: mapped, size: 4, data: 1}
  - create-buffer: {name: ahead, size: 1MiB, data: {ramp: [1, 1]}}

steps:
  - {map: {object: mapped, as: view}, queue: other}
  - {read: {from: ahead}, sync: none}
  - unmap: view
