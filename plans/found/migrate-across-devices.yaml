# yaml-language-server: $schema=../../schema/plan.schema.json
# With POCL_DEVICES="pthread basic", the wait for the migration returns early on PoCL 3.1 and 7.1, as in wait-across-devices.
# On 3.1, releasing its event then hangs. API, "Event Objects": clWaitForEvents waits until the commands are complete.
version: 1
name: found-migrate-across-devices
description: In a context of two devices, a migration to the host can be waited for.
spec: Event Objects

requires: {devices: 2}
loops: 200
timeout: 2s

steps:
  - create-buffer: {name: buffer, size: 64, data: 1}
  - migrate: {objects: buffer, flags: HOST}
  - verify: {object: buffer}
