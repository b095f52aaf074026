# yaml-language-server: $schema=../../schema/plan.schema.json
# NVIDIA 580 returns NULL while another thread frees SVM, in some loop. API, "Multiple Host Threads": both calls are
# thread-safe. Any allocation may fail for lack of memory, so run this on a device that has some to spare.
version: 1
name: found-svm-on-threads
description: Several host threads may allocate and free SVM at the same time.
spec: Multiple Host Threads

loops: 20

steps:
  - threads:
      - [{create-svm: {name: a, size: 10KiB}}]
      - [{create-svm: {name: b, size: 10KiB}}]
      - [{create-svm: {name: c, size: 10KiB}}]
      - [{create-svm: {name: d, size: 10KiB}}]
