description: The ways of moving and checking bytes that the bundled plans leave out.
loops: 2
setup:
  - create-image: {name: image, size: [24, 10], format: RGBA/UNSIGNED_INT8, data: {ramp: [0, 1]}}
  - create-image: {name: floats, size: [8, 4], format: RGBA/FLOAT, data: {value: 0.5}}
  - create-image: {name: hidden, size: [24, 10], format: RGBA/UNSIGNED_INT8, flags: HOST_NO_ACCESS, data: pattern}
  - create-image: {name: plain, size: [24, 10], format: RGBA/UNSIGNED_INT8, data: pattern}
  - create-buffer: {name: buffer, size: 9001, data: pattern}
  - create-buffer: {name: outbound, size: 64, flags: [HOST_WRITE_ONLY], data: {hex: deadbeef}}
  - create-buffer: {name: inbound, size: 64, flags: [HOST_READ_ONLY], data: {random: [-5, 5], type: short}}
  - create-host: {name: host, size: 4KiB, data: pattern}
  - create-host: {name: crooked, size: 256, misalign: 3, data: pattern}
  - create-queue: {name: second}
steps:
  # Images whose contents are not one pattern
  - kernel-read-verify: {from: image, origin: [1, 1]}
  - kernel-write: {to: image, origin: [2, 2], region: [5, 5], data: {value: [1, 2, 3, 4]}}
  - kernel-read-verify: {from: image, origin: [2, 2], region: [5, 5], passes: 3, launches: 2}
  - copy: {from: image, to: image, from-origin: [0, 0], to-origin: [12, 5], region: [12, 5]}
  - copy: {from: image, to: hidden, origin: [4, 4], region: [6, 6]}
  - verify: {object: hidden}
  - read: {from: floats, want: {value: 0.5}}
  # Buffers at every alignment
  - kernel-write: {to: buffer, offset: "$(2 ** i)", size: 8192}
    repeat: 5
  - kernel-read-verify: {from: buffer, offset: "$(16 + 2 ** i)", size: 4096, global: 7}
    repeat: 5
  - kernel-read-verify: {from: buffer}
  - copy: {from: buffer, to: image, offset: 4, origin: [0, 1], region: [24, 3]}
  - kernel-read-verify: {from: image, origin: [0, 1], region: [24, 3]}
  - copy: {from: outbound, to: inbound, from-offset: 1, size: 8}
  - verify: {object: outbound}
  - read: {from: inbound, size: 4, want: {hex: adbeefde}}
  # Mappings as host memory
  - map: {object: image, as: window, origin: [3, 3], region: [7, 4]}
  - write: {to: window, origin: [1, 1], region: [2, 2]}
  - copy: {from: window, to: host, to-offset: 100}
  - copy: {from: host, to: window, to-origin: [4, 0], region: [3, 3]}
  - copy: {from: window, to: plain, origin: [9, 1]}
  - verify: {object: plain}
  - unmap: window
  - map-read: {from: image}
  - map-write: {to: buffer, offset: 5, size: 100, access: write-invalidate}
  - read: {from: host}
  - copy: {from: crooked, to: buffer, offset: 7}
  # Objects over host memory, made and released in each loop
  - create-buffer: {name: copied, size: 1KiB, flags: COPY_HOST_PTR, host: host}
  - read: {from: copied, want: {same-as: host}}
  - create-host: {name: backing, size: 960, data: pattern}
  - create-image: {name: over, size: [24, 10], format: RGBA/UNSIGNED_INT8, flags: USE_HOST_PTR, host: backing}
  - kernel-write: {to: over, origin: [0, 2], region: [24, 2]}
  - map: {object: over, as: all, access: read}
  - read: {from: backing}
  # Deferred checks and a second queue
  - write: {to: buffer, size: 512}
    sync: none
    id: written
  - read: {from: buffer, size: 1024}
    sync: none
    queue: second
    wait-for: written
    id: fetched
  - write: {to: buffer, size: 512}
    sync: enqueue # rusticl's clFinish does not wait for a command that has been flushed
    wait-for: [fetched]
  - flush: second
  - wait: [fetched]
  - finish: default
  - read: {from: buffer}
    sync: none
