typedef struct { char small; int large; } pair;

kernel void arguments(global int *out, global int *absent, int3 vector, ulong wide, pair both, local int *shared,
                      read_only image2d_t image, sampler_t sampler)
{
    shared[get_local_id(0)] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) != 0)
        return;
    vstore3(vector, 0, out);
    out[3] = wide >> 32 == 0xffffffff ? (int)wide : 0;
    out[4] = both.small;
    out[5] = both.large;
    out[6] = shared[3];
    out[7] = read_imageui(image, sampler, (int2)(9, 0)).x;
    out[8] = absent == 0;
    out[9] = SUM;
    out[10] = KILO;
    out[11] = FROM_OPTIONS;
}
