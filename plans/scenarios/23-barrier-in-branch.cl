// `make spirv` turns this into the module of the plan beside it.

// Every work-item takes the branch, but the compiler cannot know that.
kernel void mark(global long *out, long length) {
    long position = get_global_id(0) + 1;
    if (position <= length) {
        barrier(CLK_LOCAL_MEM_FENCE);
        out[position - 1] = position;
    }
}
