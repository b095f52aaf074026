description: Commands may use fine-grained SVM while it is mapped.
steps:
  - create-svm: {name: shared, size: 4096, flags: SVM_FINE_GRAIN_BUFFER, data: pattern}
  - map: {object: shared, as: view, offset: 1024}
  - write: {to: view}
  - kernel-read-verify: {from: shared}
  - kernel-write: {to: shared}
  - read: {from: view}
  - fill: {to: shared, size: 2048}
  - read: {from: view}
  - unmap: view
  - verify: {object: shared}
