// NVTX's C++ interface, over the C one. A domain is a type with a static `name`.
#pragma once

#include "nvToolsExt.h"

#include <memory>
#include <string>
#include <utility>

// CUB tests this before it names its algorithms.
#define NVTX3_CPP_DEFINITIONS_V1_0

namespace nvtx3 {
inline namespace v1 {

// Picks the narrow or the wide form of a C function.
namespace detail {
inline nvtxDomainHandle_t create_domain(const char *name) { return nvtxDomainCreateA(name); }
inline nvtxDomainHandle_t create_domain(const wchar_t *name) { return nvtxDomainCreateW(name); }
inline nvtxStringHandle_t keep(const char *text) { return nvtxDomainRegisterStringA(nullptr, text); }
inline nvtxStringHandle_t keep(const wchar_t *text) { return nvtxDomainRegisterStringW(nullptr, text); }
} // namespace detail

class domain {
    nvtxDomainHandle_t handle;
    explicit domain(nvtxDomainHandle_t handle) : handle(handle) {}

public:
    struct global {};
    template <class D = global> static const domain &get() {
        static const domain only(detail::create_domain(D::name));
        return only;
    }
    operator nvtxDomainHandle_t() const { return handle; }
};

template <> inline const domain &domain::get<domain::global>() {
    static const domain only(nullptr);
    return only;
}

struct rgb {
    uint8_t red, green, blue;
    constexpr rgb(uint8_t red, uint8_t green, uint8_t blue) : red(red), green(green), blue(blue) {}
};

struct argb : rgb {
    uint8_t alpha;
    constexpr argb(uint8_t alpha, uint8_t red, uint8_t green, uint8_t blue) : rgb(red, green, blue), alpha(alpha) {}
};

class color {
    uint32_t value;

public:
    constexpr color(uint32_t value) : value(value) {}
    constexpr color(argb c) : value(uint32_t(c.alpha) << 24 | c.red << 16 | c.green << 8 | c.blue) {}
    constexpr color(rgb c) : color(argb(255, c.red, c.green, c.blue)) {}
    constexpr uint32_t get_value() const { return value; }
    constexpr nvtxColorType_t get_type() const { return NVTX_COLOR_ARGB; }
};

class category {
    uint32_t id;

public:
    using id_type = uint32_t;
    constexpr explicit category(id_type id) : id(id) {}
    constexpr id_type get_id() const { return id; }
};

template <class D = domain::global> struct named_category_in : category {
    template <class Character> named_category_in(id_type id, const Character *) : category(id) {}
    template <class C> static const named_category_in &get() {
        static const named_category_in only(C::id, C::name);
        return only;
    }
};
using named_category = named_category_in<>;

template <class D = domain::global> class registered_string_in {
    nvtxStringHandle_t handle;

public:
    template <class C> explicit registered_string_in(const C *text) : handle(detail::keep(text)) {}
    template <class C>
    explicit registered_string_in(const std::basic_string<C> &text) : registered_string_in(text.c_str()) {}
    template <class M> static const registered_string_in &get() {
        static const registered_string_in only(M::message);
        return only;
    }
    nvtxStringHandle_t get_handle() const { return handle; }
};
using registered_string = registered_string_in<>;

class message {
    nvtxMessageType_t type;
    nvtxMessageValue_t value;

public:
    message(const char *text) : type(NVTX_MESSAGE_TYPE_ASCII) { value.ascii = text; }
    message(const wchar_t *text) : type(NVTX_MESSAGE_TYPE_UNICODE) { value.unicode = text; }
    message(nvtxStringHandle_t text) : type(NVTX_MESSAGE_TYPE_REGISTERED) { value.registered = text; }
    template <class C> message(const std::basic_string<C> &text) : message(text.c_str()) {}
    template <class D> message(const registered_string_in<D> &text) : message(text.get_handle()) {}
    nvtxMessageType_t get_type() const { return type; }
    nvtxMessageValue_t get_value() const { return value; }
};

class payload {
public:
    using value_type = nvtxEventAttributes_t::payload_t;
    explicit payload(uint64_t number) : type(NVTX_PAYLOAD_TYPE_UNSIGNED_INT64) { value.ullValue = number; }
    explicit payload(int64_t number) : type(NVTX_PAYLOAD_TYPE_INT64) { value.llValue = number; }
    explicit payload(double number) : type(NVTX_PAYLOAD_TYPE_DOUBLE) { value.dValue = number; }
    explicit payload(uint32_t number) : type(NVTX_PAYLOAD_TYPE_UNSIGNED_INT32) { value.uiValue = number; }
    explicit payload(int32_t number) : type(NVTX_PAYLOAD_TYPE_INT32) { value.iValue = number; }
    explicit payload(float number) : type(NVTX_PAYLOAD_TYPE_FLOAT) { value.fValue = number; }
    nvtxPayloadType_t get_type() const { return type; }
    value_type get_value() const { return value; }

private:
    nvtxPayloadType_t type;
    value_type value = {};
};

// Made from a message, a colour, a category and a payload, each optional, in any order.
class event_attributes {
    nvtxEventAttributes_t event = {};

    void set(const message &it) { event.messageType = it.get_type(), event.message = it.get_value(); }
    void set(const color &it) { event.colorType = it.get_type(), event.color = it.get_value(); }
    void set(const category &it) { event.category = it.get_id(); }
    void set(const payload &it) { event.payloadType = it.get_type(), event.payload = it.get_value(); }

public:
    event_attributes() { event.version = NVTX_VERSION, event.size = sizeof event; }
    template <class First, class... Rest>
    explicit event_attributes(const First &first, const Rest &...rest) : event_attributes(rest...) {
        set(first);
    }
    const nvtxEventAttributes_t *get() const { return &event; }
};

template <class D = domain::global> struct scoped_range_in {
    template <class... Parts> explicit scoped_range_in(const Parts &...parts) {
        nvtxDomainRangePushEx(domain::get<D>(), event_attributes(parts...).get());
    }
    scoped_range_in(const scoped_range_in &) = delete;
    scoped_range_in &operator=(const scoped_range_in &) = delete;
    ~scoped_range_in() { nvtxDomainRangePop(domain::get<D>()); }
};
using scoped_range = scoped_range_in<>;

struct range_handle {
    nvtxRangeId_t id;
    constexpr range_handle(std::nullptr_t = nullptr) : id(0) {}
    constexpr explicit range_handle(nvtxRangeId_t id) : id(id) {}
    constexpr nvtxRangeId_t get_value() const { return id; }
};

template <class D = domain::global, class... Parts> range_handle start_range_in(const Parts &...parts) {
    return range_handle(nvtxDomainRangeStartEx(domain::get<D>(), event_attributes(parts...).get()));
}
template <class D = domain::global> void end_range_in(range_handle range) {
    nvtxDomainRangeEnd(domain::get<D>(), range.id);
}
template <class D = domain::global, class... Parts> void mark_in(const Parts &...parts) {
    nvtxDomainMarkEx(domain::get<D>(), event_attributes(parts...).get());
}
template <class... Parts> range_handle start_range(const Parts &...parts) { return start_range_in(parts...); }
inline void end_range(range_handle range) { end_range_in(range); }
template <class... Parts> void mark(const Parts &...parts) { mark_in(parts...); }

// Ranges that are started and ended go nowhere, so this one has nothing to end.
template <class D = domain::global> struct unique_range_in {
    template <class... Parts> explicit unique_range_in(const Parts &...parts) { start_range_in<D>(parts...); }
    unique_range_in(unique_range_in &&) = default;
    unique_range_in &operator=(unique_range_in &&) = default;
};
using unique_range = unique_range_in<>;

} // namespace v1
} // namespace nvtx3

#define NVTX3_FUNC_RANGE_IN(D) const ::nvtx3::scoped_range_in<D> __wl_function_range(__func__)
#define NVTX3_FUNC_RANGE_IF_IN(D, condition)                                \
    const ::std::unique_ptr<::nvtx3::scoped_range_in<D>> __wl_function_range( \
        (condition) ? new ::nvtx3::scoped_range_in<D>(__func__) : nullptr)
#define NVTX3_FUNC_RANGE() NVTX3_FUNC_RANGE_IN(::nvtx3::domain::global)
#define NVTX3_FUNC_RANGE_IF(condition) NVTX3_FUNC_RANGE_IF_IN(::nvtx3::domain::global, condition)
#define NVTX3_V1_FUNC_RANGE NVTX3_FUNC_RANGE
#define NVTX3_V1_FUNC_RANGE_IN NVTX3_FUNC_RANGE_IN
