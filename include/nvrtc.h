/* NVRTC: compiles device code that a running program holds as text. Link with -lnvrtc. */
#pragma once

#include "nvrtc_api.h"

#if defined(__cplusplus) && NVRTC_GET_TYPE_NAME
#include <cxxabi.h>
#include <string>
#include <typeinfo>

/* A type as source text spells it, for use in a name expression. */
inline nvrtcResult nvrtcGetTypeName(const std::type_info &type, std::string *name) {
    char *text = name ? abi::__cxa_demangle(type.name(), 0, 0, 0) : 0;
    if (!text) return name ? NVRTC_ERROR_INTERNAL_ERROR : NVRTC_ERROR_INVALID_INPUT;
    *name = text;
    free(text);
    return NVRTC_SUCCESS;
}

/* typeid drops qualifiers and references, but not those of a template's argument. */
template <class T> struct __nvrtc_type {};
template <class T> nvrtcResult nvrtcGetTypeName(std::string *name) {
    nvrtcResult result = nvrtcGetTypeName(typeid(__nvrtc_type<T>), name);
    if (result == NVRTC_SUCCESS) *name = name->substr(name->find('<') + 1, name->rfind('>') - name->find('<') - 1);
    return result;
}
#endif
