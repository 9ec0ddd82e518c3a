/* NVTX, with which a program names its phases for a profiler. It needs no library: in a program that
 * uses CUDA, pushed ranges reach `warploom profile`, and nothing else has any effect. */
#ifndef __WL_NVTX_H
#define __WL_NVTX_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define NVTX_VERSION 3
#define NVTX_API
#define NVTX_DECLSPEC
#define NVTX_NO_PUSH_POP_TRACKING ((int)-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_RESOURCE_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxResourceAttributes_t))
#define NVTX_RESOURCE_MAKE_TYPE(class_, index) ((((uint32_t)(NVTX_RESOURCE_CLASS_##class_)) << 16) | (uint32_t)(index))
#define NVTX_RESOURCE_CLASS_GENERIC 1

#define NVTX_SUCCESS 0
#define NVTX_FAIL 1

/* libnvToolsExt.so is this header, with its functions exported. */
#ifndef __WL_NVTX
#define __WL_NVTX static __inline__ __attribute__((unused))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef uint64_t nvtxRangeId_t;
/* Both point to a copy of their text, which lives as long as the process. */
typedef struct nvtxDomainRegistration_st nvtxDomainRegistration, *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st nvtxStringRegistration, *nvtxStringHandle_t;
typedef struct nvtxResourceHandle *nvtxResourceHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef enum nvtxResourceGenericType_t {
    NVTX_RESOURCE_TYPE_UNKNOWN,
    NVTX_RESOURCE_TYPE_GENERIC_POINTER = NVTX_RESOURCE_MAKE_TYPE(GENERIC, 1),
    NVTX_RESOURCE_TYPE_GENERIC_HANDLE,
    NVTX_RESOURCE_TYPE_GENERIC_THREAD_NATIVE,
    NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX
} nvtxResourceGenericType_t;

typedef union nvtxMessageValue_t {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union payload_t {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;

typedef struct nvtxResourceAttributes_v0 {
    uint16_t version, size;
    int32_t identifierType;
    union identifier_t {
        const void *pValue;
        uint64_t ullValue;
    } identifier;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxResourceAttributes_v0, nvtxResourceAttributes_t;

/* The core library has these. They give the range's depth. */
int warploom_push_range(const char *domain, const char *name) __attribute__((weak));
int warploom_pop_range(const char *domain) __attribute__((weak));

#ifdef NVTX_DISABLE
#define __WL_NVTX_CALL(function, arguments) (0 ? function arguments : NVTX_NO_PUSH_POP_TRACKING)
#else
#define __WL_NVTX_CALL(function, arguments) (function ? function arguments : NVTX_NO_PUSH_POP_TRACKING)
#endif

static __inline__ char *__wl_nvtx_copy(const char *text) {
    char *copy = text ? (char *)malloc(strlen(text) + 1) : NULL;
    return copy ? strcpy(copy, text) : copy;
}

/* A copy in which `?` stands for what ASCII lacks. */
static __inline__ char *__wl_nvtx_narrow(const wchar_t *text) {
    size_t length = 0, at;
    char *copy;
    while (text && text[length]) length++;
    copy = (char *)calloc(length + 1, 1);
    for (at = 0; copy && at < length; at++) copy[at] = text[at] < 128 ? (char)text[at] : '?';
    return copy;
}

__WL_NVTX nvtxDomainHandle_t nvtxDomainCreateA(const char *name) { return (nvtxDomainHandle_t)__wl_nvtx_copy(name); }
__WL_NVTX nvtxDomainHandle_t nvtxDomainCreateW(const wchar_t *name) {
    return (nvtxDomainHandle_t)__wl_nvtx_narrow(name);
}
__WL_NVTX nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain, const char *text) {
    return (void)domain, (nvtxStringHandle_t)__wl_nvtx_copy(text);
}
__WL_NVTX nvtxStringHandle_t nvtxDomainRegisterStringW(nvtxDomainHandle_t domain, const wchar_t *text) {
    return (void)domain, (nvtxStringHandle_t)__wl_nvtx_narrow(text);
}

__WL_NVTX int nvtxDomainRangePushEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event) {
    int type = event ? event->messageType : NVTX_MESSAGE_UNKNOWN;
    char *narrow = type == NVTX_MESSAGE_TYPE_UNICODE ? __wl_nvtx_narrow(event->message.unicode) : NULL;
    const char *name = narrow || type == NVTX_MESSAGE_UNKNOWN ? narrow : event->message.ascii;
    int depth = __WL_NVTX_CALL(warploom_push_range, ((const char *)domain, name));
    free(narrow);
    return depth;
}
__WL_NVTX int nvtxDomainRangePop(nvtxDomainHandle_t domain) {
    return __WL_NVTX_CALL(warploom_pop_range, ((const char *)domain));
}
__WL_NVTX int nvtxRangePushEx(const nvtxEventAttributes_t *event) { return nvtxDomainRangePushEx(NULL, event); }
__WL_NVTX int nvtxRangePushA(const char *name) { return __WL_NVTX_CALL(warploom_push_range, (NULL, name)); }
__WL_NVTX int nvtxRangePushW(const wchar_t *name) {
    char *narrow = __wl_nvtx_narrow(name);
    int depth = nvtxRangePushA(narrow);
    free(narrow);
    return depth;
}
__WL_NVTX int nvtxRangePop(void) { return nvtxDomainRangePop(NULL); }

/* The rest do what NVTX does when no tool listens. */
#define __WL_NVTX_UNUSED(type, name) type name __attribute__((unused))
#define __WL_NVTX_1(function, A) __WL_NVTX function(__WL_NVTX_UNUSED(A, a))
#define __WL_NVTX_2(function, A, B) __WL_NVTX function(__WL_NVTX_UNUSED(A, a), __WL_NVTX_UNUSED(B, b))
#define __WL_NVTX_3(function, A, B, C) \
    __WL_NVTX function(__WL_NVTX_UNUSED(A, a), __WL_NVTX_UNUSED(B, b), __WL_NVTX_UNUSED(C, c))
#define __WL_NVTX_NAMER(function, Thing)                    \
    __WL_NVTX_2(void function##A, Thing, const char *) {} \
    __WL_NVTX_2(void function##W, Thing, const wchar_t *) {}

__WL_NVTX_1(void nvtxInitialize, const void *) {}
__WL_NVTX_1(void nvtxDomainDestroy, nvtxDomainHandle_t) {}
__WL_NVTX_1(void nvtxMarkA, const char *) {}
__WL_NVTX_1(void nvtxMarkW, const wchar_t *) {}
__WL_NVTX_1(void nvtxMarkEx, const nvtxEventAttributes_t *) {}
__WL_NVTX_2(void nvtxDomainMarkEx, nvtxDomainHandle_t, const nvtxEventAttributes_t *) {}
__WL_NVTX_1(nvtxRangeId_t nvtxRangeStartA, const char *) { return 0; }
__WL_NVTX_1(nvtxRangeId_t nvtxRangeStartW, const wchar_t *) { return 0; }
__WL_NVTX_1(nvtxRangeId_t nvtxRangeStartEx, const nvtxEventAttributes_t *) { return 0; }
__WL_NVTX_2(nvtxRangeId_t nvtxDomainRangeStartEx, nvtxDomainHandle_t, const nvtxEventAttributes_t *) { return 0; }
__WL_NVTX_1(void nvtxRangeEnd, nvtxRangeId_t) {}
__WL_NVTX_2(void nvtxDomainRangeEnd, nvtxDomainHandle_t, nvtxRangeId_t) {}
__WL_NVTX_2(nvtxResourceHandle_t nvtxDomainResourceCreate, nvtxDomainHandle_t, nvtxResourceAttributes_t *) {
    return NULL;
}
__WL_NVTX_1(void nvtxDomainResourceDestroy, nvtxResourceHandle_t) {}
__WL_NVTX_3(void nvtxDomainNameCategoryA, nvtxDomainHandle_t, uint32_t, const char *) {}
__WL_NVTX_3(void nvtxDomainNameCategoryW, nvtxDomainHandle_t, uint32_t, const wchar_t *) {}
__WL_NVTX_NAMER(nvtxNameCategory, uint32_t)
__WL_NVTX_NAMER(nvtxNameOsThread, uint32_t)

#ifdef __cplusplus
}
#endif

#ifdef UNICODE
#define __WL_NVTX_TEXT(function) function##W
#else
#define __WL_NVTX_TEXT(function) function##A
#endif
#define nvtxMark __WL_NVTX_TEXT(nvtxMark)
#define nvtxRangeStart __WL_NVTX_TEXT(nvtxRangeStart)
#define nvtxRangePush __WL_NVTX_TEXT(nvtxRangePush)
#define nvtxNameCategory __WL_NVTX_TEXT(nvtxNameCategory)
#define nvtxNameOsThread __WL_NVTX_TEXT(nvtxNameOsThread)
#define nvtxDomainCreate __WL_NVTX_TEXT(nvtxDomainCreate)
#define nvtxDomainRegisterString __WL_NVTX_TEXT(nvtxDomainRegisterString)
#define nvtxDomainNameCategory __WL_NVTX_TEXT(nvtxDomainNameCategory)

#endif
