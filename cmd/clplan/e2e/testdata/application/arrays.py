# Arrays, a reduction and a scan in pyopencl.
import numpy
import pyopencl
import pyopencl.array
import pyopencl.scan

queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
floats = pyopencl.array.to_device(queue, numpy.arange(4096, dtype=numpy.float32))
integers = pyopencl.array.to_device(queue, numpy.arange(4096, dtype=numpy.int32))
doubled = 2 * floats + floats
total = pyopencl.array.sum(integers)
running = pyopencl.array.cumsum(integers)
print(doubled.get()[-1], total.get(), running.get()[-1])
