description: Every kind of kernel argument, and every form of want.
setup:
  - create-buffer: {name: ints, size: 64, data: {value: 0}}
  - create-buffer: {name: floats, size: 64}
  - create-buffer: {name: vectors, size: 32}
  - create-image: {name: image, size: [4, 4], format: RGBA/UNSIGNED_INT8, flags: READ_ONLY, data: {ramp: [0, 1]}}
steps:
  - kernel:
      file: arguments.cl
      name: arguments
      defines: {SUM: 20 + 22, KILO: 1KiB}
      options: -DFROM_OPTIONS=7
      args:
        - ints
        - null
        - {type: int3, value: [1, -2, 3]}
        - {type: ulong, value: 0xffffffff00000005}
        - {hex: "07 000000 09000000"}
        - {local: 16}
        - image
        - {sampler: {filter: nearest, address: CLK_ADDRESS_CLAMP_TO_EDGE}}
      global: 4
      local: 4
      offset: 100
  - read: {from: ints, size: 48, want: {values: [1, -2, 3, 5, 7, 9, 103, 12, 1, 42, 1024, 7], type: int}}
  - verify: {object: ints, size: 48}   # known since the exact want
  - kernel:
      source: |
        kernel void thirds(global float *out, global int3 *vectors) {  // costs $0
          int i = get_global_id(0);
          out[i] = i * 0.333333f;
          if (i < 2) vectors[i] = (int3)(3 * i) + (int3)(0, 1, 2);
        }
      args: [floats, vectors]
      global: 16
  - read: {from: floats, want: {ramp: [0, 0.33333333], type: float, ulp: 24}}
  - map-read: {from: floats, want: {ramp: [0, 0.33333333], type: float, abs: 1e-5}}
  - verify: {object: vectors, want: {ramp: [0, 1], type: int3}}
  - write: {to: ints, size: 9, data: {file: digits.txt}}
  - verify: {object: ints, size: 9, want: {crc32: 0xCBF43926}}
  - write: {to: floats, data: {values: [1, -2.5], type: half}}
  - read: {from: floats, want: {hex: 003c00c1}}
