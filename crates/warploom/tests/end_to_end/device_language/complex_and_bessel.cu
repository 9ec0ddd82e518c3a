// std::complex works in a kernel, and so do Bessel functions of higher orders and of large arguments.
#include <cassert>
#include <complex>

__global__ void check(double x) {
    assert(fabs(jn(3, x) - 0.128943249474402) < 1e-14 && fabs(yn(3, x) + 1.127783776840428) < 1e-14);
    assert(fabs(j0(25 * x) - 0.0558123276692518) < 1e-14 && fabs(y1(25 * x) + 0.0567956685620148) < 1e-14);
    std::complex<double> z(x, 1);
    assert(std::abs(z * z / std::conj(z) - std::complex<double>(0.4, 2.2)) < 1e-15);
}

int main() {
    check<<<1, 1>>>(2);
    return cudaDeviceSynchronize();
}
