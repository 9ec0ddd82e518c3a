// Has no kernel and no variable, so no host code refers to this file.
__device__ int scale(int x) { return 13 * x; }
