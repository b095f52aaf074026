# yaml-language-server: $schema=../../schema/plan.schema.json
# Where the specification's versions name different codes, or a call is wrong in two ways, either is right.
version: 1
name: errors-images
description: The errors that creating an image must give.
spec: Creating Image Objects

params:
  shape: [INVALID_IMAGE_SIZE, INVALID_IMAGE_DESCRIPTOR]

matrix:
  fault:
    - {name: no-width, error: shape, args: {<<: &image {name: x, size: [8, 8], format: RGBA/UNORM_INT8}, size: [0, 8]}}
    - {name: too-wide, error: &too-large [INVALID_IMAGE_SIZE, INVALID_IMAGE_DESCRIPTOR, MEM_OBJECT_ALLOCATION_FAILURE, OUT_OF_RESOURCES, OUT_OF_HOST_MEMORY], args: {<<: *image, size: ["$(device.image2d_max_width + 1)", 1]}}
    - {name: too-deep, error: *too-large, args: {<<: *image, size: [1, 1, "$(device.image3d_max_depth + 1)"]}}
    - {name: too-many-layers, error: *too-large, args: {<<: *image, type: 2d-array, size: [1, 1, "$(device.image_max_array_size + 1)"]}}
    - {name: no-such-format, error: [INVALID_IMAGE_FORMAT_DESCRIPTOR, IMAGE_FORMAT_NOT_SUPPORTED], args: {<<: *image, format: R/UNORM_SHORT_565}}
    - {name: two-accesses, error: INVALID_VALUE, args: {<<: *image, flags: [READ_ONLY, WRITE_ONLY]}}
    - {name: pointer-without-flag, error: INVALID_HOST_PTR, args: {<<: *image, host: host}}
    # It is the access that is wider, not the image. The name stays, since saved results and scripts use it.
    - {name: wider-than-buffer, error: INVALID_VALUE, args: {<<: *image, size: [8], of: buffer, flags: READ_WRITE}}

setup:
  - create-host: {name: host, size: 4KiB, data: pattern}
  - create-buffer: {name: buffer, size: 4KiB, flags: READ_ONLY}

steps:
  - create-image: $fault.args
    expect: {error: "$(fault.error == 'shape' ? shape : fault.error)"}
    label: "$(fault.name == 'wider-than-buffer' ? 'Create a READ_WRITE image over a READ_ONLY buffer' : nil)"
