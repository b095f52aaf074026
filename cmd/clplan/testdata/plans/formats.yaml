description: Each format that the bundled kernels take, against host transfers in both directions.
matrix:
  format: [R/UNSIGNED_INT8, R/UNSIGNED_INT16, R/SIGNED_INT32, A/UNORM_INT8, RG/UNSIGNED_INT32, RG/SIGNED_INT8,
           RGBA/SIGNED_INT8, RGBA/SIGNED_INT16, RGBA/UNORM_INT8, RGBA/UNORM_INT16, BGRA/UNORM_INT8, ARGB/UNSIGNED_INT8]
warmup: 1
setup:
  - create-image: {name: a, size: [37, 21], format: $format, data: pattern}
steps:
  - kernel-read-verify: {from: a, origin: [0, 0], region: [3, 2]}
  - kernel-write: {to: a, origin: [3, 2], region: [31, 17]}
  - read: {from: a}
  - write: {to: a, origin: [3, 2], region: [31, 17]}
  - kernel-read-verify: {from: a, origin: [5, 3], region: [20, 9]}
