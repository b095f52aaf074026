# Every form of data and of want.
loops: 3
setup:
  - create-buffer: {name: b, size: 1536}
  - create-image: {name: image, size: [24, 8], format: RGBA/HALF_FLOAT}
steps:
  - write: {to: b, data: {ramp: [$loop, -3], type: short}}
  - write: {to: b, data: {ramp: [0.5, 0.1], type: double}}
  - write: {to: b, data: {random: [-1000000000000, 7], type: long}}
  - write: {to: b, data: {random: [0, 0xFFFFFFFFFFFFFFFF], type: ulong}}
  - write: {to: b, data: {random: [-3, 200], type: int3}}
  - write: {to: b, data: {random: [-0.0001, 0.0001], type: half}}
  - map: {object: b, as: bytes, offset: 64, access: read}
  - create-image: {name: copied, size: [5, 3], format: RGBA/UNORM_INT8, flags: COPY_HOST_PTR, host: bytes}
  - unmap: bytes
  - read: {from: copied}
  - read: {from: b}
  - write: {to: b, data: {ramp: [1, 1], type: float3}}
  - read: {from: b, want: {ramp: [1.0000001, 1], type: float3, ulp: 1}}
  - write: {to: b, data: {values: "$(1..384)", type: uint}}
  - verify: {object: b, offset: 4, size: 4, want: {crc32: 8b4d1797}}
  - kernel-write: {to: image, data: {random: [-65504, 65504]}}
  - verify: {object: image, want: {value: 0, abs: 65504}}
  - fill: {to: image, region: [3, 3]}
  - fill: {to: b, size: 256, data: {values: "$(1..64)"}}
  - kernel-read-verify: {from: b, size: 256}
  - {copy: {from: image, to: b}, if: "$(loop % 2 == 1)"}
  - {write: {to: b, offset: "$(randint(0, 99) + i)", size: 3}, repeat: 4}
  - map: {object: image, as: view, origin: [1, 1], region: [5, 3]}
  - copy: {from: view, to: b, offset: 7}
  - unmap: view
  - read: {from: b}
