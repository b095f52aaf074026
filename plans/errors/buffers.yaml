# yaml-language-server: $schema=../../schema/plan.schema.json
# Where a call meets the conditions of several errors, a driver may give any of them (API, "Error Codes").
version: 1
name: errors-buffers
description: The errors that creating a buffer or a sub-buffer must give.
spec: Creating Buffer Objects

matrix:
  fault:
    - {name: no-size, error: INVALID_BUFFER_SIZE, args: {name: x, size: 0}}
    - {name: too-large, error: [INVALID_BUFFER_SIZE, MEM_OBJECT_ALLOCATION_FAILURE, OUT_OF_RESOURCES, OUT_OF_HOST_MEMORY], args: {name: x, size: "$(device.max_mem_alloc_size + 1)"}}
    - {name: two-accesses, error: INVALID_VALUE, args: {name: x, size: 64, flags: [READ_ONLY, WRITE_ONLY]}}
    - {name: two-host-accesses, error: INVALID_VALUE, args: {name: x, size: 64, flags: [HOST_READ_ONLY, HOST_NO_ACCESS]}}
    - {name: use-and-alloc, error: INVALID_VALUE, args: {name: x, size: 64, flags: [USE_HOST_PTR, ALLOC_HOST_PTR]}}
    - {name: use-and-copy, error: INVALID_VALUE, args: {name: x, size: 64, flags: [USE_HOST_PTR, COPY_HOST_PTR]}}
    - {name: pointer-without-flag, error: INVALID_HOST_PTR, args: {name: x, size: 64, host: host}}
    - {name: sub-no-size, error: [INVALID_BUFFER_SIZE, INVALID_VALUE], args: {name: x, of: parent, size: 0}}
    - {name: sub-past-end, error: INVALID_VALUE, args: {name: x, of: parent, size: 65537}}
    # A driver that makes this sub-buffer must refuse its first use. One that does not make it skips the second case.
    - &misaligned {name: sub-misaligned, error: [MISALIGNED_SUB_BUFFER_OFFSET, SUCCESS], args: {name: x, of: parent, offset: 1, size: 64}}
    - {<<: *misaligned, name: sub-misaligned-use}
    - {name: sub-wider-access, error: INVALID_VALUE, args: {name: x, of: parent, flags: READ_WRITE}}
    - {name: sub-wider-host-access, error: INVALID_VALUE, args: {name: x, of: parent, flags: HOST_WRITE_ONLY}}
    - {name: sub-host-pointer, error: INVALID_VALUE, args: {name: x, of: parent, flags: ALLOC_HOST_PTR}}
    - {name: sub-of-sub, error: INVALID_MEM_OBJECT, args: {name: x, of: child}}

setup:
  - create-host: {name: host, size: 64, data: pattern}
  - create-buffer: {name: parent, size: 64KiB, flags: [READ_ONLY, HOST_READ_ONLY]}
  - create-buffer: {name: child, of: parent}

steps:
  - {create-buffer: $fault.args, expect: {error: $fault.error}}
  - copy: {from: x, to: host}
    expect: {error: MISALIGNED_SUB_BUFFER_OFFSET}
    if: "$(fault.name == 'sub-misaligned-use')"
