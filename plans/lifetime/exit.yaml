# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: lifetime-exit
description: Can a process end without releasing anything, even while commands are pending?

matrix:
  left: [objects, mapping, unflushed, running]

cleanup: false
timeout: 10s
# OpenCL does not say what happens to pending commands as a process ends.
tolerate: "$(left in ['unflushed', 'running'] ? ['crash', 'timeout'] : nil)"

setup:
  - create-buffer: {name: a, size: 8MiB, data: pattern}
  - create-buffer: {name: b, size: 8MiB}
  - copy: {from: a, to: b}
  - verify: {object: b}

steps:
  - {map: {object: b, as: view}, if: "$(left == 'mapping')"}
  - copy: {from: a, to: b}
    repeat: 20
    sync: "$(left == 'running' ? 'none' : 'enqueue')"
    if: "$(left in ['unflushed', 'running'])"
