// Barriers in shared memory at which a thread arrives first and waits later. They need compute capability 8.0.
#pragma once

#include "cuda_runtime.h"

typedef __UINT64_TYPE__ __mbarrier_t, __mbarrier_token_t;

#ifdef __WL_CUDA
#define __WL_IN_SHARED(barrier) ((__attribute__((address_space(3))) long *)(barrier))
__WL_BOTH unsigned __mbarrier_maximum_count() { return (1u << 20) - 1; }
__WL_DEVICE void __mbarrier_init(__mbarrier_t *barrier, unsigned count) {
    __nvvm_mbarrier_init_shared(__WL_IN_SHARED(barrier), count);
}
__WL_DEVICE void __mbarrier_inval(__mbarrier_t *barrier) { __nvvm_mbarrier_inval_shared(__WL_IN_SHARED(barrier)); }
__WL_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier) {
    return __nvvm_mbarrier_arrive_shared(__WL_IN_SHARED(barrier));
}
__WL_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier) {
    return __nvvm_mbarrier_arrive_drop_shared(__WL_IN_SHARED(barrier));
}
__WL_DEVICE bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token) {
    return __nvvm_mbarrier_test_wait_shared(__WL_IN_SHARED(barrier), token);
}
__WL_DEVICE unsigned __mbarrier_token_pending_count(__mbarrier_token_t token) {
    return __nvvm_mbarrier_pending_count(token);
}
#undef __WL_IN_SHARED
#endif
