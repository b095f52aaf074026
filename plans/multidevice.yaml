# yaml-language-server: $schema=../schema/plan.schema.json
# The harness of ROCm's ocltst. On PoCL, POCL_DEVICES="pthread basic" gives two devices.
version: 1
name: multidevice
description: One context over several devices; each checks what the one before it wrote.

params:
  devices: 2
  size: "$(randint(64, 256) * 4 * KiB)"   # drawn from the seed

requires: {devices: $devices}

warmup: 1
loops: 4

setup:
  - create-queue: {name: queue$i, device: $i}
    repeat: $devices
  - create-buffer: {name: buffer$i, size: $size, data: pattern}
    repeat: $devices

steps:
  - kernel-write: {to: buffer$i}
    label: Device $i writes
    queue: queue$i
    sync: none
    id: written$i
    repeat: $devices
  - kernel-read-verify: {from: buffer$i}
    label: "Device $((i + 1) % devices) checks it"
    queue: "queue$((i + 1) % devices)"
    wait-for: written$i
    repeat: $devices

# Data crosses the devices unchanged: these nine bytes are the CRC-32's standard test.
teardown:
  - write: {to: buffer0, size: 9, data: {hex: "313233343536373839"}}
    queue: queue0
  - verify: {object: buffer0, size: 9, want: {crc32: cbf43926}}
    queue: "queue$(devices - 1)"
