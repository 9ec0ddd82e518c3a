"""What Numba's users do. Its PTX comes from NVIDIA's libnvvm."""

import math

import numpy as np
from numba import cuda, float32
from numba.cuda.random import (
    create_xoroshiro128p_states,
    xoroshiro128p_normal_float64,
    xoroshiro128p_uniform_float32,
)

TILE = 8
WEIGHTS = np.array([1, 2, 1], dtype=np.float32)


def test_device():
    assert cuda.is_available()
    assert cuda.get_current_device().compute_capability == (8, 0)
    free, total = cuda.current_context().get_memory_info()
    assert 0 < free <= total


def test_tiled_product():
    @cuda.jit
    def product(a, b, c):
        left, right = cuda.shared.array((TILE, TILE), float32), cuda.shared.array((TILE, TILE), float32)
        column, row = cuda.grid(2)
        x, y, total = cuda.threadIdx.x, cuda.threadIdx.y, float32(0)
        for start in range(0, a.shape[1], TILE):
            left[y, x], right[y, x] = a[row, start + x], b[start + y, column]
            cuda.syncthreads()
            for k in range(TILE):
                total += left[y, k] * right[k, x]
            cuda.syncthreads()
        c[row, column] = total

    a = (np.arange(32 * 32, dtype=np.float32) % 7).reshape(32, 32)
    c = cuda.device_array_like(a)
    product[(4, 4), (TILE, TILE)](cuda.to_device(a), cuda.to_device(np.asfortranarray(a.T)), c)
    assert (c.copy_to_host() == a @ a.T).all()


def test_mathematics():
    @cuda.jit(device=True)
    def mixed(x):
        return math.sin(x) * math.exp(-x) + math.log1p(x) ** 1.5 + math.erf(x) + math.atan2(x, 2.0) + abs((x + 1j) ** 2)

    @cuda.jit
    def apply(x, y):
        weights, near = cuda.const.array_like(WEIGHTS), cuda.local.array(3, float32)
        for i in range(cuda.grid(1), x.size, cuda.gridsize(1)):
            near[i % 3] = weights[i % 3]
            y[i] = mixed(x[i]) * near[i % 3]

    x, y = np.linspace(0, 1e6, 300) ** 2 / 1e9, np.zeros(300)
    apply[2, 64](x, y)
    assert np.allclose(y, [mixed.py_func(v) * WEIGHTS[i % 3] for i, v in enumerate(x)], rtol=1e-13)


def test_atomics_and_warps(capfd):
    @cuda.jit
    def count(values, bins, extremes):
        value = values[cuda.grid(1)]
        cuda.atomic.add(bins, int(value) % 8, 1)
        cuda.atomic.max(extremes, 0, value)
        for distance in (16, 8, 4, 2, 1):
            value += cuda.shfl_down_sync(0xFFFFFFFF, value, distance)
        if cuda.laneid == 0:
            cuda.atomic.add(extremes, 1, value)
        if cuda.grid(1) == 3:
            print("thread", cuda.threadIdx.x, 1.5)

    values, bins, extremes = np.arange(256.0), cuda.managed_array(8, np.int32), cuda.mapped_array(2)
    bins[:], extremes[:] = 0, 0
    count[4, 64](values, bins, extremes)
    cuda.synchronize()
    assert list(bins) == [32] * 8 and list(extremes) == [255, values.sum()]
    assert capfd.readouterr().out == "thread 3 1.500000\n"


def test_grid_sync():
    @cuda.jit("void(int32[:, ::1])")
    def mirror(rows):
        column, grid = cuda.grid(1), cuda.cg.this_grid()
        for row in range(1, rows.shape[0]):
            rows[row, column] = rows[row - 1, rows.shape[1] - 1 - column] + 1
            grid.sync()

    rows = np.zeros((8, 64), np.int32)
    mirror[2, 32](rows)
    assert (rows[7] == 7).all()


def test_linking_cuda_source(tmp_path):
    source = tmp_path / "twice.cu"
    source.write_text('extern "C" __device__ int twice(float *result, float x) { *result = 2 * x; return 0; }')
    twice = cuda.declare_device("twice", "float32(float32)")

    @cuda.jit(link=[str(source)])
    def double(x):
        x[0] = twice(x[0])

    x = np.array([3], np.float32)
    double[1, 1](x)
    assert x[0] == 6


def test_random_numbers_in_a_stream():
    @cuda.jit
    def draw(states, out):
        i = cuda.grid(1)
        out[0, i], out[1, i] = xoroshiro128p_uniform_float32(states, i), xoroshiro128p_normal_float64(states, i)

    stream, start, end = cuda.stream(), cuda.event(), cuda.event()
    out, host = cuda.device_array((2, 512), stream=stream), cuda.pinned_array((2, 512))
    states = create_xoroshiro128p_states(512, seed=1, stream=stream)
    start.record(stream)
    draw[4, 128, stream](states, out)
    end.record(stream)
    out.copy_to_host(host, stream=stream)
    stream.synchronize()
    assert start.elapsed_time(end) > 0
    assert abs(host[0].mean() - 0.5) < 0.05 and abs(host[1].std() - 1) < 0.1
