# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/CHIP-SPV/chipStar/issues/1090
version: 1
name: callback-opens-barrier
description: Does a queue go on when a callback on one barrier sets the user event that the next barrier waits for?
spec: Event Objects

timeout: 3s
loops: 2

setup:
  - create-buffer: {name: b, size: 4KiB}

steps:
  - create-event: called
  - {write: {to: b}, sync: none}
  - {barrier: default, sync: none, id: reached}
  - callback:
      on: reached
      do:
        - set-event: called
  - {barrier: default, sync: none, wait-for: called}
  - {read: {from: b}, sync: none}
  - finish: default
