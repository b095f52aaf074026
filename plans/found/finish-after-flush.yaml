# yaml-language-server: $schema=../../schema/plan.schema.json
# rusticl 22.3 returns early, in most loops. API, "Flush and Finish": clFinish returns once all queued commands are
# complete.
version: 1
name: found-finish-after-flush
description: clFinish waits for commands that have been flushed.
spec: Flush and Finish

loops: 200

setup:
  - create-buffer: {name: buffer, size: 1MiB, data: pattern}

steps:
  - {read: {from: buffer}, sync: none}
  - finish: default
