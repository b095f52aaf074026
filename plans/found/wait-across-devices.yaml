# yaml-language-server: $schema=../../schema/plan.schema.json
# With POCL_DEVICES="pthread basic", the wait for the read returns at once on PoCL 3.1 and 7.1, and the read then
# never ends on 3.1. API, "Event Objects": clWaitForEvents waits until the commands are complete.
version: 1
name: found-wait-across-devices
description: A command can wait for one that is still running on another device.
spec: Event Objects

requires: {devices: 2}

steps:
  - create-queue: {name: second, device: 1}
  - create-buffer: {name: buffer, size: 16MiB}
  - {fill: {to: buffer, data: 1}, queue: second, sync: none, id: filled}
  - {read: {from: buffer, size: 4}, wait-for: filled}
