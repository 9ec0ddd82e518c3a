#!/usr/bin/env python3
"""Prints include/warploom/math/coefficients.h. Needs mpmath.

Each polynomial has the lowest degree that meets its tolerance. The fit is least squares on
Chebyshev nodes, reweighted towards the smallest maximum error (Lawson's method). Coefficients
are rounded from the constant term up, and each later one makes up for the rounding so far.
"""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mpmath import mp  # type: ignore

Real = Any
mp.prec = 400
NODES = 160
PRECISION = {"float": 24, "double": 53}
sqrt, pi, log, exp = mp.sqrt, mp.pi, mp.log, mp.exp


@dataclass
class Fit:
    """`result(x) = base(x) + factor(x) * P(x)`, to a relative error of `tolerance` roundings."""

    name: str
    formula: str
    low: float
    high: float
    result: Callable[[Real], Real]
    base: Callable[[Real], Real]
    factor: Callable[[Real], Real]
    tolerance: float = 0.25
    types: tuple[str, ...] = ("float", "double")
    scale: Callable[[Real], Real] | None = None  # what the error is relative to, if not the result


def one(_: Real) -> int:
    return 1


def zero(_: Real) -> int:
    return 0


def same(x: Real) -> Real:
    return x


def odd(name: str, function: Callable[[Real], Real], high: float, tolerance: float = 0.25) -> Fit:
    formula = f"{name}(x) = x + x^3 P(x^2)"
    return Fit(name, formula, 0, high, lambda z: function(sqrt(z)) / sqrt(z), one, same, tolerance)


def erfcx_ratio(q: Real) -> Real:
    x = 3 * (1 + q) / (1 - q)
    return (1 + 2 * x) * exp(x * x) * mp.erfc(x)


def erfinv_ratio(w: Real) -> Real:
    x = sqrt(-mp.expm1(-w))
    return mp.erfinv(x) / x


def erfinv_tail(v: Real) -> Real:
    w = (v + 29 / 64) ** -4
    target = -w - log(1 + sqrt(-mp.expm1(-w)))
    return mp.findroot(lambda y: log(mp.erfc(y)) - target, sqrt(w), tol=1e-60) / sqrt(w)


def stirling(z: Real) -> Real:
    x = 1 / sqrt(z)
    return x * (mp.loggamma(x) - (x - 0.5) * log(x) + x - log(2 * pi) / 2)


def atanh_ratio(z: Real) -> Real:
    return 2 * mp.atanh(sqrt(z)) / sqrt(z)


def erf_tail(high: float, kind: str) -> Fit:
    return Fit("erf_tail", "log2 erfc(1 + x) = P(x)", 0, high, lambda x: log(mp.erfc(1 + x), 2),
               zero, one, 0.5, (kind,), lambda x: 1 / (log(2) * mp.erfc(1 + x)))  # fmt: skip


FLOAT, DOUBLE = ("float",), ("double",)
# fmt: off
FITS = [
    Fit("exp", "e^x = 1 + x + x^2 P(x)", -0.347, 0.347, exp, lambda x: 1 + x, lambda x: x * x, 0.1),
    Fit("exp2", "2^x = 1 + x P(x)", -0.5, 0.5, lambda x: 2**x, one, same),
    Fit("expm1", "e^x - 1 = x + x^2 P(x)", -0.347, 0.347, mp.expm1, same, lambda x: x * x, 0.1),
    Fit("log1p", "log(1 + x) = x + x^2 P(x)", -0.293, 0.415, mp.log1p, same, lambda x: x * x, 0.25, FLOAT),
    Fit("log_ratio", "log((1 + x) / (1 - x)) = 2x + x^3 P(x^2)", 0, 0.0295, atanh_ratio, lambda _: 2, same, 0.02),
    Fit("log_ratio_tail", "log((1 + x) / (1 - x)) = 2x + 2x^3 / 3 + x^5 P(x^2)", 0, 0.0295, atanh_ratio,
        lambda z: 2 + 2 * z / 3, lambda z: z * z, 0.0002, DOUBLE),
    Fit("rcbrt", "x^(-1/3) = P(x), roughly", 0.35, 2.83, lambda x: 1 / mp.cbrt(x), zero, one, 6e4, FLOAT),
    odd("sin", mp.sin, 0.64),
    Fit("cos", "cos(x) = 1 + x^2 P(x^2)", 0, 0.64, lambda z: mp.cos(sqrt(z)), one, same, 0.1),
    Fit("sinpi", "sin(pi x) = pi x + x^3 P(x^2)", 0, 0.0625, lambda z: mp.sinpi(sqrt(z)) / sqrt(z), lambda _: pi, same),
    Fit("cospi", "cos(pi x) = 1 + x^2 P(x^2)", 0, 0.0625, lambda z: mp.cospi(sqrt(z)), one, same, 0.1),
    odd("asin", mp.asin, 0.25),
    odd("atan", mp.atan, 1, 0.35),
    odd("sinh", mp.sinh, 1),
    odd("tanh", mp.tanh, 0.391),
    Fit("erf", "erf(x) = x + x P(x^2)", 0, 1, lambda z: mp.erf(sqrt(z)) / sqrt(z), one, one, 0.5),
    erf_tail(3, "float"),
    erf_tail(5, "double"),
    Fit("erfcx", "(1 + 2x) erfcx(x) = 1 + P((x - 3) / (x + 3))", -1, 1, erfcx_ratio, one, one, 0.5),
    Fit("erfinv", "erfinv(x) = x + x P(w - 2), where w = -log(1 - x^2)", -2, 2, lambda w: erfinv_ratio(w + 2), one, one),
    Fit("erfinv_tail", "erfinv(x) = sqrt(w) (1 + P(w^(-1/4) - 29/64))", -0.143, 0.255, erfinv_tail, one, one, 0.5, FLOAT),
    Fit("erfinv_tail", "erfinv(x) = sqrt(w) (1 + P(w^(-1/4) - 29/64))", -0.262, 0.255, erfinv_tail, one, one, 2, DOUBLE),
    Fit("rgamma", "1 / gamma(2 + x) = 1 + x P(x)", -0.5, 0.5, lambda x: mp.rgamma(2 + x), one, same, 0.25, DOUBLE),
    Fit("lgamma_one", "lgamma(1 + x) = x P(x)", -0.5, 0.5, lambda x: mp.loggamma(1 + x), zero, same, 0.5, DOUBLE),
    Fit("lgamma_two", "lgamma(2 + x) = x P(x)", -0.5, 0.5, lambda x: mp.loggamma(2 + x), zero, same, 0.5, DOUBLE),
    Fit("stirling", "lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + P(1 / x^2) / x", 0, 1 / 64, stirling,
        zero, one, 100, DOUBLE),
]
# fmt: on

CONSTANTS = {
    "pi": +pi,
    "ln2": log(2),
    "ln10": log(10),
    "log2_e": 1 / log(2),
    "log10_e": 1 / log(10),
    "two_thirds": mp.mpf(2) / 3,
}


def rounded(value: Real, kind: str, direction: str = "n") -> Real:
    return mp.fadd(value, 0, prec=PRECISION[kind], rounding=direction)


def literal(value: Real, kind: str) -> str:
    return f"{float(value):.8e}f" if kind == "float" else f"{float(value):.16e}"


def solve(xs: list[Real], ys: list[Real], weights: list[Real], terms: int, kind: str) -> list[Real]:
    """Weighted least squares, highest power first, rounding during back substitution."""
    moments, right, powers = [], [], weights
    for _ in range(2 * terms - 1):
        moments.append(mp.fsum(powers))
        right.append(mp.fdot(powers, ys))
        powers = [p * x for p, x in zip(powers, xs)]
    order = range(terms - 1, -1, -1)
    rows = [[moments[i + j] for j in order] + [right[i]] for i in order]
    for i, pivot in enumerate(rows):
        for j in range(i + 1, terms):
            ratio = rows[j][i] / pivot[i]
            rows[j] = [a - ratio * b for a, b in zip(rows[j], pivot)]
    found: list[Real] = []
    for i in order:
        found.insert(0, rounded((rows[i][-1] - mp.fdot(rows[i][i + 1 : -1], found)) / rows[i][i], kind))
    return found


def coefficients(fit: Fit, kind: str) -> list[Real]:
    middle, radius = (mp.mpf(fit.high) + fit.low) / 2, (mp.mpf(fit.high) - fit.low) / 2
    xs = [middle + radius * mp.cospi(mp.mpf(2 * i + 1) / (2 * NODES)) for i in range(NODES)]
    results = [fit.result(x) for x in xs]
    ys = [(r - fit.base(x)) / fit.factor(x) for x, r in zip(xs, results)]
    gains = [abs(fit.factor(x) / (fit.scale(x) if fit.scale else r)) for x, r in zip(xs, results)]
    allowed = fit.tolerance * mp.mpf(2) ** -PRECISION[kind]
    for terms in range(2, 50):
        weights = [g * g for g in gains]
        for _ in range(12):
            found = solve(xs, ys, weights, terms, kind)
            errors = [g * abs(mp.polyval(found, x) - y) for x, y, g in zip(xs, ys, gains)]
            if max(errors) <= allowed:
                return found
            if max(errors) > 4 * allowed:
                break
            weights = [w * (e + allowed / 100) for w, e in zip(weights, errors)]
    raise SystemExit(f"no {kind} polynomial for {fit.name} meets its tolerance")


def wrapped(text: str) -> str:
    return textwrap.fill(text, 120, initial_indent="    ", subsequent_indent="        ", break_on_hyphens=False)


def main() -> None:
    print("// Generated by scripts/fit_polynomials.py; change that, not this.")
    print('#pragma once\n\n#include "real.h"\n\nnamespace __warploom::math {\n')
    print("// Each constant as two positive parts, whose sum has twice the precision.")
    print("template <class R> struct Constants;")
    for kind in PRECISION:
        print(f"template <> struct Constants<{kind}> {{")
        for name, value in CONSTANTS.items():
            high = rounded(value, kind, "d")
            low = literal(rounded(value - high, kind, "d"), kind)
            print(f"    static constexpr {kind} {name} = {literal(high, kind)}, {name}_low = {low};")
        high = rounded(pi, kind, "d")
        rest = rounded(pi - high - rounded(pi - high, kind, "d"), kind)
        print(f"    static constexpr {kind} pi_lowest = {literal(rest, kind)};\n}};")
    print("\n// The bits of 2 / pi, after one word of zeros.\nconstexpr u64 two_over_pi[] = {")
    bits = int(mp.fdiv(2, mp.pi(prec=1400), prec=1400).man)
    bits = (bits << 1216) >> bits.bit_length()
    print(wrapped(", ".join(f"{bits >> 64 * i & (2**64 - 1):#018x}" for i in range(19, -1, -1))).replace("\n    ", "\n"))
    print("};")
    for fit in FITS:
        print(f"\n// {fit.formula}")
        for kind in fit.types:
            terms = ", ".join(literal(c, kind) for c in coefficients(fit, kind))
            print(f"__WL_BOTH {kind} {fit.name}_polynomial({kind} x) {{")
            print(wrapped(f"return horner(x, {terms});"), "}", sep="\n")
    print("\n} // namespace __warploom::math")


if __name__ == "__main__":
    main()
