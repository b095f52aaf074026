# yaml-language-server: $schema=../schema/plan.schema.json
# Test 2 of AMD's ImageBandwidth.
version: 1
name: imagecopy
description: Stage pixels in mapped images and move them with clEnqueueCopyImage.

params:
  width: 1024
  height: 1024
  origin: [0, 0]
  region: "$([width - origin[0], height - origin[1]])"
  format: RGBA/UNSIGNED_INT32
  in_flags: READ_ONLY
  out_flags: WRITE_ONLY
  copy_flags: READ_WRITE
  repeats: 1      # of each transfer and kernel, in each loop
  passes: 1       # over the pixels in one launch; more than 1 measures the cache
  launches: 1     # enqueued back to back for one sample
  map_rw: false   # map for both reading and writing
  data: pattern   # or a constant, such as {value: 7}

warmup: 2
loops: 8
prove-writes: true   # so that a lost write shows even with repeats or constant data

# Everything starts with known data, so that a stray write shows in teardown.
setup:
  - create-image: {name: input, size: [$width, $height], format: $format, flags: $in_flags, data: pattern}
  - create-image: {name: output, size: [$width, $height], format: $format, flags: $out_flags, data: pattern}
  - create-image: {name: stage_in, size: [$width, $height], format: $format, flags: $copy_flags, data: pattern}
  - create-image: {name: stage_out, size: [$width, $height], format: $format, flags: $copy_flags, data: pattern}

steps:
  - map-write: {to: stage_in, origin: $origin, region: $region, data: $data, access: "$(map_rw ? 'read-write' : 'write')"}
    label: Fill stage_in
    repeat: $repeats
  - copy: {from: stage_in, to: input, origin: $origin, region: $region}
    label: Copy to input
    repeat: $repeats
  - kernel-read-verify: {from: input, origin: $origin, region: $region, passes: $passes, launches: $launches}
    label: Kernel read
    repeat: $repeats
  - kernel-write: {to: output, origin: $origin, region: $region, data: $data, passes: $passes, launches: $launches}
    label: Kernel write
    repeat: $repeats
  - copy: {from: output, to: stage_out, origin: $origin, region: $region}
    label: Copy from output
    repeat: $repeats
  - map-read: {from: stage_out, origin: $origin, region: $region, access: "$(map_rw ? 'read-write' : 'read')"}
    label: Check stage_out
    repeat: $repeats

# Whole objects: nothing outside the region may have changed.
teardown:
  - verify: {object: stage_in}
  - verify: {object: input}
  - verify: {object: output}
  - verify: {object: stage_out}
