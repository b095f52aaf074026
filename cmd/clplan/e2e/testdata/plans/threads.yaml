description: What threads may share, and what each keeps for itself.
loops: 3
setup:
  - create-buffer: {name: input, size: 4KiB, data: pattern}
  - create-buffer: {name: halves, size: 4KiB, data: pattern}
  - create-host: {name: host, size: 4KiB, data: pattern}
  - create-queue: {name: setter}
  - create-queue: {name: waiter}
  - build: {name: shared, source: "kernel void put(global int *p, int n) { p[get_global_id(0)] = n; }"}
steps:
  # Each has its own half of a buffer and of host memory, and its own kernel of one program.
  - repeat: 2
    threads:
      - - write: {to: halves, size: 2KiB}
        - copy: {from: input, to: host, size: 2KiB}
        - &own
          repeat: 3
          group:
            - create-buffer: {name: b, size: 64, flags: HOST_NO_ACCESS}
            - kernel: {program: shared, name: put, args: [b, {type: int, value: "$(loop + i)"}], global: 16}
            - verify: {object: b, want: {type: int, value: "$(loop + i)"}}
            - {read: {from: input, offset: 1MiB, size: 1}, expect: {error: INVALID_VALUE}}
      - - write: {to: halves, offset: 2KiB, size: 2KiB}
        - copy: {from: input, to: host, to-offset: 2KiB, size: 2KiB}
        - *own
        - create-image: {name: image, size: [9, 5], format: RGBA/UNSIGNED_INT8, flags: USE_HOST_PTR, data: pattern}
        - map-read: {from: image}
      - - build: {name: private, source: "kernel void put(global int *p, int n) { p[get_global_id(0)] = n; }"}
        - create-buffer: {name: b, size: 64}
        - kernel: {program: private, name: put, args: [b, {type: int, value: 7}], global: 16}
        - {read: {from: b, want: {type: int, value: 7}}, sync: none}
      - - {marker: default, sync: none, id: first}
        - {marker: default, id: second}
        - query: {of: input, name: MEM_SIZE, want: 4KiB}
        - {timestamps: [first], if: "$(device.name contains 'pthread')"}
      - []
  - verify: {object: halves}
  - verify: {object: host}

  # One thread blocks until another has set a user event.
  - create-event: gate
  - threads:
      - - {read: {from: input}, queue: setter}
        - set-event: gate
      - - create-buffer: {name: b, size: 64}
        - {write: {to: b}, queue: waiter, wait-for: gate, sync: blocking}
        - {read: {from: b}, queue: waiter}
