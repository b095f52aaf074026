# yaml-language-server: $schema=../../schema/plan.schema.json
# From https://github.com/ROCm/ROCm/issues/3748
version: 1
name: device-enqueue
description: A kernel enqueues a kernel, whose results are there when the first one is complete.
spec: Device-Side Enqueue

setup:
  - create-queue: {name: children, on-device: true}
  - create-buffer: {name: status, size: 4, data: pattern}
  - create-buffer: {name: numbers, size: 4096, data: pattern}

steps:
  - kernel:
      source: |
        kernel void parent(global int *status, global int *numbers) {
            *status = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1024), ^{
                numbers[get_global_id(0)] = 5 + 3 * get_global_id(0);
            });
        }
      options: "-cl-std=CL$(device.numeric_version > 0 ? '3.0' : '2.0')"
      args: [status, numbers]
      global: [1]
  - {read: {from: status, want: {type: int, value: 0}}, label: enqueue_kernel gives CLK_SUCCESS}
  - read: {from: numbers, want: {type: int, ramp: [5, 3]}}
