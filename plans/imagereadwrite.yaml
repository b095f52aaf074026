# yaml-language-server: $schema=../schema/plan.schema.json
# Test 1 of AMD's ImageBandwidth.
version: 1
name: imagereadwrite
description: Move pixels with clEnqueueWriteImage and clEnqueueReadImage.

params:
  width: 1024
  height: 1024
  origin: [0, 0]
  region: "$([width - origin[0], height - origin[1]])"
  format: RGBA/UNSIGNED_INT32
  in_flags: READ_ONLY
  out_flags: WRITE_ONLY
  copy_flags: READ_WRITE   # unused here; all five image plans take the same params
  repeats: 1      # of each transfer and kernel, in each loop
  passes: 1       # over the pixels in one launch; more than 1 measures the cache
  launches: 1     # enqueued back to back for one sample
  map_rw: false   # unused here
  data: pattern   # or a constant, such as {value: 7}

warmup: 2
loops: 8
prove-writes: true   # so that a lost write shows even with repeats or constant data

# Everything starts with known data, so that a stray write shows in teardown.
setup:
  - create-image: {name: input, size: [$width, $height], format: $format, flags: $in_flags, data: pattern}
  - create-image: {name: output, size: [$width, $height], format: $format, flags: $out_flags, data: pattern}

steps:
  - write: {to: input, origin: $origin, region: $region, data: $data}
    label: Write input
    repeat: $repeats
  - kernel-read-verify: {from: input, origin: $origin, region: $region, passes: $passes, launches: $launches}
    label: Kernel read
    repeat: $repeats
  - kernel-write: {to: output, origin: $origin, region: $region, data: $data, passes: $passes, launches: $launches}
    label: Kernel write
    repeat: $repeats
  - read: {from: output, origin: $origin, region: $region}
    label: Read output
    repeat: $repeats

# Whole objects: nothing outside the region may have changed.
teardown:
  - verify: {object: input}
  - verify: {object: output}
