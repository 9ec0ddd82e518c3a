// C++ overloads for graphs: copies that name a symbol, and the signatures from before CUDA 12.
#pragma once

#include "../../cuda_runtime_api.h"

inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, cudaGraphNode_t *failed_node,
                                        char *log, size_t log_bytes) {
    if (failed_node) *failed_node = 0;
    if (log && log_bytes) *log = 0;
    return cudaGraphInstantiateWithFlags(executable, graph, 0);
}

inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphNode_t *failed_node,
                                       cudaGraphExecUpdateResult *result) {
    cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
    cudaError_t error = cudaGraphExecUpdate(executable, graph, &info);
    if (failed_node) *failed_node = info.errorNode;
    if (result) *result = info.result;
    return error;
}

// `name`ToSymbol and `name`FromSymbol, whose leading parameters say which node is meant.
#define __WL_LIST(...) __VA_ARGS__
#define __WL_DEFINE(name, parameters, ...) \
    template <class T> \
    inline cudaError_t name##ToSymbol(__WL_LIST parameters, const T &symbol, const void *from, size_t bytes, \
        size_t offset, \
                                      cudaMemcpyKind kind) { \
        return name##ToSymbol(__VA_ARGS__, (const void *)&symbol, from, bytes, offset, kind); \
    } \
    template <class T> \
    inline cudaError_t name##FromSymbol(__WL_LIST parameters, void *to, const T &symbol, size_t bytes, size_t offset, \
                                        cudaMemcpyKind kind) { \
        return name##FromSymbol(__VA_ARGS__, to, (const void *)&symbol, bytes, offset, kind); \
    }
__WL_DEFINE(cudaGraphAddMemcpyNode,
    (cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count),
            node, graph, after, count)
__WL_DEFINE(cudaGraphMemcpyNodeSetParams, (cudaGraphNode_t node), node)
__WL_DEFINE(cudaGraphExecMemcpyNodeSetParams, (cudaGraphExec_t executable, cudaGraphNode_t node), executable, node)
#undef __WL_DEFINE
#undef __WL_LIST

namespace __warploom {
template <class T> void destroy(void *object) { delete static_cast<T *>(object); }
} // namespace __warploom

template <class T>
inline cudaError_t cudaUserObjectCreate(cudaUserObject_t *handle, T *object, unsigned references, unsigned flags) {
    return cudaUserObjectCreate(handle, object, __warploom::destroy<T>, references, flags);
}
