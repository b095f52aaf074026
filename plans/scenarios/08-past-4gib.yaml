# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/intel/compute-runtime/issues/627
version: 1
name: past-4gib
description: "(needs 5 GiB) A buffer over the device's limit is refused, and one of 5 GiB does not wrap around."
spec: Creating Buffer Objects

matrix:
  test: [over-limit, 5GiB]

steps:
  - create-buffer: {name: refused, size: "$(device.max_mem_alloc_size + 1)"}
    expect: {error: [INVALID_BUFFER_SIZE, MEM_OBJECT_ALLOCATION_FAILURE, OUT_OF_RESOURCES, OUT_OF_HOST_MEMORY]}
    if: "$(test == 'over-limit')"
  - {create-buffer: {name: big, size: 5GiB}, if: &big "$(test != 'over-limit')"}
  - {kernel-write: {to: big}, if: *big}
  - {write: {to: big, offset: "$(4 * GiB - MiB)", size: 2MiB}, if: *big}
  - {kernel-read-verify: {from: big}, if: *big}
  - {verify: {object: big}, if: *big}
