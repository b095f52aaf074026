// `make spirv` turns this into reverse.spv, for spirv.yaml.

constant uint bias = 100;

// Reverses the numbers of one work-group through local memory, and scales them.
kernel void reverse(global const uint *in, global uint *out, local uint *shared, uint factor) {
    size_t i = get_local_id(0);
    shared[i] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = bias + factor * shared[get_local_size(0) - 1 - i];
}
