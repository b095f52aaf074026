# yaml-language-server: $schema=../../schema/plan.schema.json
version: 1
name: errors-copies
description: The errors that reads, writes and copies must give, leaving the memory alone.
spec: "$(fault.name == 'image-past-buffer' ? 'Copying Between Image and Buffer Objects' : fault.name startsWith 'image' ? 'Reading, Writing and Copying Image Objects' : 'Reading, Writing and Copying Buffer Objects')"

matrix:
  fault:
    - {name: read-past-end, error: INVALID_VALUE, args: {from: a, to: host, offset: 1020, size: 8}}
    - {name: write-past-end, error: INVALID_VALUE, args: {from: host, to: a, offset: 1020, size: 8}}
    - {name: copy-past-source, error: INVALID_VALUE, args: {from: a, to: b, from-offset: 1020, size: 8}}
    - {name: copy-past-target, error: INVALID_VALUE, args: {from: a, to: b, to-offset: 1020, size: 8}}
    - {name: copy-overlap, error: MEM_COPY_OVERLAP, args: {from: a, to: a, to-offset: 4, size: 8}}
    - {name: read-barred, error: INVALID_OPERATION, args: {from: private, to: host}}
    - {name: write-barred, error: INVALID_OPERATION, args: {from: host, to: private}}
    - {name: rect-no-width, error: INVALID_VALUE, args: {from: a, to: b, region: [0, 2]}}
    - {name: rect-past-end, error: INVALID_VALUE, args: {from: a, to: host, region: [8, 3], from-pitch: 512}}
    - {name: rect-short-pitch, error: INVALID_VALUE, args: {from: host, to: a, region: [8, 2], to-pitch: 4}}
    - {name: rect-odd-slice-pitch, error: INVALID_VALUE, args: {from: a, to: b, region: [8, 2, 2], to-pitch: [16, 40]}}
    - {name: rect-overlap, error: MEM_COPY_OVERLAP, args: {from: a, to: a, region: [8, 4], to-origin: [4, 1], pitch: 32}}
    - {name: rect-read-barred, error: INVALID_OPERATION, args: {from: private, to: host, region: [8, 2]}}
    - {name: image-read-past-end, error: INVALID_VALUE, args: {from: image, to: host, origin: [4, 0], region: [5, 1]}}
    - {name: image-write-past-end, error: INVALID_VALUE, args: {from: host, to: image, origin: [0, 4], region: [1, 5]}}
    - {name: image-no-height, error: INVALID_VALUE, args: {from: image, to: host, region: [8, 0]}}
    - {name: image-third-origin, error: INVALID_VALUE, args: {from: image, to: host, origin: [0, 0, 1], region: [8, 8, 1]}}
    - {name: image-slice-pitch, error: INVALID_VALUE, args: {from: image, to: host, pitch: [32, 256]}}
    - {name: image-overlap, error: MEM_COPY_OVERLAP, args: {from: image, to: image, to-origin: [1, 1], region: [4, 4]}}
    - {name: image-formats-differ, error: IMAGE_FORMAT_MISMATCH, args: {from: image, to: signed}}
    - {name: image-past-buffer, error: INVALID_VALUE, args: {from: image, to: a, offset: 1000}}
    - {name: image-read-barred, error: INVALID_OPERATION, args: {from: signed, to: host}}

# Older versions forbid a slice pitch for a 2D image too, but name no error for it.
requires:
  opencl: "$(fault.name == 'image-slice-pitch' ? '3.0' : '1.2')"

setup:
  - create-host: {name: host, size: 4KiB, data: pattern}
  - create-buffer: {name: a, size: 1KiB, data: pattern}
  - create-buffer: {name: b, size: 1KiB, data: pattern}
  - create-buffer: {name: private, size: 1KiB, flags: HOST_NO_ACCESS}
  - create-image: {name: image, size: [8, 8], format: RGBA/UNSIGNED_INT8, data: pattern}
    if: &images "$(fault.name startsWith 'image')"
  - create-image: {name: signed, size: [8, 8], format: RGBA/SIGNED_INT8, flags: HOST_WRITE_ONLY}
    if: *images

steps:
  - {copy: $fault.args, expect: {error: $fault.error}}

teardown:
  - verify: {object: a}
  - verify: {object: b}
  - verify: {object: host}
  - {verify: {object: image}, if: *images}
