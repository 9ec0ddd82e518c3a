"""What Taichi's users do. Its PTX comes from its own LLVM, and holds its whole runtime."""

import numpy as np
import pytest
import taichi as ti


@pytest.fixture(scope="module", autouse=True)
def on_cuda():
    ti.init(arch=ti.cuda, enable_fallback=False, offline_cache=False)


def test_fields_and_reductions(capfd):
    heat, total = ti.field(ti.f32, shape=(40, 50)), ti.field(ti.f32, shape=())

    @ti.kernel
    def fill(scale: ti.f32) -> ti.f32:
        hottest = 0.0
        for i, j in heat:
            heat[i, j] = scale * ti.sin(0.1 * i) * ti.exp(-0.05 * j)
            total[None] += heat[i, j]
            ti.atomic_max(hottest, heat[i, j])
        print("scale", scale, ti.Vector([1, 2]))
        return hottest

    expected = 2 * np.outer(np.sin(0.1 * np.arange(40)), np.exp(-0.05 * np.arange(50)))
    assert fill(2.0) == pytest.approx(expected.max(), rel=1e-5)
    assert np.allclose(heat.to_numpy(), expected, atol=1e-5)
    assert total[None] == pytest.approx(expected.sum(), rel=1e-4)
    ti.sync()
    assert "scale 2.000000 [1, 2]\n" in capfd.readouterr().out


def test_matrices_and_random_numbers():
    @ti.kernel
    def invert(errors: ti.types.ndarray()):
        for i in errors:
            m = ti.Matrix([[2 + ti.random(), ti.random()], [ti.random(), 2 + ti.random()]])
            errors[i] = (m @ m.inverse() - ti.Matrix.identity(ti.f32, 2)).norm() + ti.floor(m[0, 0]) + m[0, 1]

    values = np.zeros(2000, np.float32)
    invert(values)
    assert values.min() >= 2 and values.max() < 3.001 and abs(values.mean() - 2.5) < 0.03


def test_sparse_fields():
    cells = ti.field(ti.i32)
    ti.root.pointer(ti.i, 16).dense(ti.i, 8).place(cells)

    @ti.kernel
    def active() -> ti.i32:
        for i in range(24):
            cells[i % 3 * 40] += 1
        count = 0
        for i in cells:
            count += 1 + 100 * cells[i]
        return count

    assert active() == 3 * 8 + 2400
