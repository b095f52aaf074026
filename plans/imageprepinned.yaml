# yaml-language-server: $schema=../schema/plan.schema.json
# Test 4 of AMD's ImageBandwidth.
version: 1
name: imageprepinned
description: Write and read images from and to mapped, pinned buffers.

params:
  width: 1024
  height: 1024
  origin: [0, 0]
  region: "$([width - origin[0], height - origin[1]])"
  format: RGBA/UNSIGNED_INT32
  in_flags: READ_ONLY
  out_flags: WRITE_ONLY
  copy_flags: [READ_WRITE, ALLOC_HOST_PTR]
  repeats: 1      # of each transfer and kernel, in each loop
  passes: 1       # over the pixels in one launch; more than 1 measures the cache
  launches: 1     # enqueued back to back for one sample
  map_rw: false   # unused here: these maps always read and write
  data: pattern   # or a constant, such as {value: 7}
  bytes: "$(region[0] * region[1] * sizeof(format))"

warmup: 2
loops: 8
prove-writes: true   # so that a lost write shows even with repeats or constant data

# Everything starts with known data, so that a stray write shows in teardown.
setup:
  - create-image: {name: input, size: [$width, $height], format: $format, flags: $in_flags, data: pattern}
  - create-image: {name: output, size: [$width, $height], format: $format, flags: $out_flags, data: pattern}
  - create-buffer: {name: stage_in, size: "$(width * height * sizeof(format))", flags: $copy_flags, data: pattern}
  - create-buffer: {name: stage_out, size: "$(width * height * sizeof(format))", flags: $copy_flags, data: pattern}

steps:
  - map: {object: stage_in, as: source, size: $bytes}
    label: Map stage_in
  - write: {to: source, data: $data}
    label: Fill it
  # A copy from host memory is clEnqueueWriteImage, and one to it clEnqueueReadImage.
  - copy: {from: source, to: input, origin: $origin, region: $region}
    label: Write input
    repeat: $repeats
  - unmap: source
    label: Unmap stage_in
  - kernel-read-verify: {from: input, origin: $origin, region: $region, passes: $passes, launches: $launches}
    label: Kernel read
    repeat: $repeats
  - kernel-write: {to: output, origin: $origin, region: $region, data: $data, passes: $passes, launches: $launches}
    label: Kernel write
    repeat: $repeats
  - map: {object: stage_out, as: target, size: $bytes}
    label: Map stage_out
  - copy: {from: output, to: target, origin: $origin, region: $region}
    label: Read output
    repeat: $repeats
  - read: {from: target}
    label: Check it
  - unmap: target
    label: Unmap stage_out

# Whole objects: nothing outside the region may have changed.
teardown:
  - verify: {object: stage_in}
  - verify: {object: input}
  - verify: {object: output}
  - verify: {object: stage_out}
