// Under NDEBUG, CCCL declares __assert_fail for both sides. clang takes that only if the C library's is for both too.
#pragma clang force_cuda_host_device begin
#include_next <assert.h>
#pragma clang force_cuda_host_device end
