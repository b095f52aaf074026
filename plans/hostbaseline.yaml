# yaml-language-server: $schema=../schema/plan.schema.json
# The host baseline of AMD's ImageBandwidth. The timer's resolution is in every report's header.
version: 1
name: hostbaseline
description: What one CPU thread gets out of host memory, as a yardstick for transfers.

params:
  size: 16MiB

warmup: 2
loops: 8

setup:
  - create-host: {name: a, size: $size}
  - create-host: {name: b, size: $size}

steps:
  - write: {to: a}
    label: Write the pattern
  - read: {from: a}
    label: CPU read
  - copy: {from: a, to: b}
    label: memcpy
  - verify: {object: b}
  - write: {to: a, data: {value: 1}}
    label: memset to 1
  - verify: {object: a}
  - write: {to: a, data: {value: 0}}
    label: memset to 0
  - verify: {object: a}

  # One byte into each of 64 new pages, and into the same pages again: the difference is the fault.
  # They lie 2 MiB apart, so that each write faults whatever the size of a page.
  - create-host: {name: fresh, size: 128MiB, touch: false}
  - write: {to: fresh, offset: "$(i * 2 * MiB)", size: 1}
    label: Page fault
    repeat: 64
  - write: {to: fresh, offset: "$(i * 2 * MiB)", size: 1}
    label: No page fault
    repeat: 64
