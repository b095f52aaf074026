# Migration keeps the bytes unless it is told to discard them, and a marker stands for what came before it.
setup:
  - create-queue: {name: q}
  - create-buffer: {name: a, size: 4096, data: pattern}
  - create-buffer: {name: b, size: 4096}
  - create-image: {name: image, size: [16, 8], format: RGBA/UNSIGNED_INT8, data: pattern}
loops: 2
steps:
  - migrate: {objects: [a, image], flags: HOST}
  - migrate: {objects: a}
  - migrate: {objects: [b], flags: [CONTENT_UNDEFINED]}
  - {copy: {from: a, to: b}, sync: none}
  - {marker: default, sync: none, id: copied}
  - {read: {from: b}, queue: q, wait-for: copied}
  - verify: {object: image}
