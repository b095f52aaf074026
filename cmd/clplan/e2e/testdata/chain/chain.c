// A layer's entry points, which join the hooks of all its files.
#include "chain.h"

const struct _cl_icd_dispatch *driver;
static struct link *links;

void add_link(struct link *link)
{
    link->earlier = links;
    links = link;
}

CL_API_ENTRY cl_int CL_API_CALL clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_ret)
{
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof(cl_layer_api_version)))
        return CL_INVALID_VALUE;
    if (value)
        *(cl_layer_api_version *)value = CL_LAYER_API_VERSION_100;
    if (size_ret)
        *size_ret = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

// table is a dispatch table, as a list of functions.
union table {
    struct _cl_icd_dispatch named;
    void *functions[sizeof(struct _cl_icd_dispatch) / sizeof(void *)];
};

CL_API_ENTRY cl_int CL_API_CALL clInitLayer(cl_uint entries, const struct _cl_icd_dispatch *below, cl_uint *entries_ret,
                                            const struct _cl_icd_dispatch **layer)
{
    static union table top;
    size_t count = sizeof top.functions / sizeof(void *);
    if (entries < count)
        count = entries;
    driver = below;
    memcpy(&top, below, count * sizeof(void *));
    for (struct link *link = links; link; link = link->earlier) {
        union table hooks = {link->hooks};
        link->next = top.named;
        for (size_t i = 0; i < count; i++)
            if (hooks.functions[i])
                top.functions[i] = hooks.functions[i];
    }
    *layer = &top.named;
    *entries_ret = count;
    return CL_SUCCESS;
}
