"""What PyCUDA's users do. It is built against our cuda.h, and runs our nvcc."""

import numpy as np
import pycuda.autoinit  # noqa: F401
import pycuda.driver as driver
import pytest
from pycuda import cumath, gpuarray
from pycuda.compiler import SourceModule
from pycuda.elementwise import ElementwiseKernel
from pycuda.scan import InclusiveScanKernel

SOURCE = r"""
#include <stdio.h>
__constant__ float factor;
texture<float, 2> image;

__global__ void reverse(float *out, const float *in) {
    extern __shared__ float tile[];
    tile[threadIdx.x] = factor * in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}
__global__ void count(int *total, int step) {
    if (atomicAdd(total, step) == 0) printf("step %d\n", step);
}
__global__ void sample(float *out) { out[threadIdx.x] = tex2D(image, threadIdx.x + 1.0f, 1.5f); }
"""


@pytest.fixture(scope="module")
def module():
    return SourceModule(SOURCE, cache_dir=False)


def test_arguments_and_symbols(module):
    driver.memcpy_htod(module.get_global("factor")[0], np.float32(2))
    given, taken = np.arange(64, dtype=np.float32), np.empty(64, np.float32)
    module.get_function("reverse")(driver.Out(taken), driver.In(given), block=(64, 1, 1), shared=256)
    assert (taken == 2 * given[::-1]).all()


def test_prepared_calls_in_a_stream(module, capfd):
    count, stream = module.get_function("count").prepare("Pi"), driver.Stream()
    total, host = gpuarray.to_gpu(np.zeros(1, np.int32)), driver.pagelocked_zeros(1, np.int32)
    start = driver.Event().record(stream)
    count.prepared_async_call((3, 2), (50, 1, 1), stream, total.gpudata, 7)
    driver.memcpy_dtoh_async(host, total.gpudata, stream)
    assert driver.Event().record(stream).synchronize().time_since(start) > 0
    driver.Context.synchronize()
    assert host[0] == 2100 and capfd.readouterr().out == "step 7\n"


def test_texture_references(module):
    image, out = module.get_texref("image"), np.empty(3, np.float32)
    driver.matrix_to_texref(np.arange(8, dtype=np.float32).reshape(2, 4), image, order="C")
    for mode, expected in [(driver.filter_mode.POINT, [5, 6, 7]), (driver.filter_mode.LINEAR, [4.5, 5.5, 6.5])]:
        image.set_filter_mode(mode)
        module.get_function("sample")(driver.Out(out), block=(3, 1, 1), texrefs=[image])
        assert list(out) == expected


def test_arrays():
    host = np.linspace(0, 1, 3000, dtype=np.float32)
    x = gpuarray.to_gpu(host)
    assert np.allclose(cumath.sin(2 * x).get(), np.sin(2 * host), atol=1e-6)
    assert gpuarray.dot(x, x).get() == pytest.approx(host @ host)
    z = gpuarray.to_gpu(host + 1j)
    ElementwiseKernel("pycuda::complex<float> *z", "z[i] = exp(z[i])")(z)
    assert np.allclose(z.get(), np.exp(host + 1j))
    ones = gpuarray.to_gpu(np.ones(3000, np.int32))
    assert (InclusiveScanKernel(np.int32, "a + b")(ones).get() == np.arange(1, 3001)).all()


def test_random_numbers():
    from pycuda.curandom import XORWOWRandomNumberGenerator

    values = XORWOWRandomNumberGenerator().gen_normal(4000, np.float32).get()
    assert abs(values.mean()) < 0.1 and abs(values.std() - 1) < 0.1


def test_a_mistake_is_reported():
    with pytest.raises(driver.CompileError, match="undeclared identifier 'missing'"):
        SourceModule("__global__ void k() { missing(); }")
