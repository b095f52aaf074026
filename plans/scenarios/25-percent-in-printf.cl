// `make spirv` turns this into the module of the plan beside it.

kernel void percent(void) {
    printf("%%\n");
    printf("50%% of %d\n", 8);
    printf("%%s\n");
}
