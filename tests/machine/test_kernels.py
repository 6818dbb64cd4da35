"""A kernel gives in native code what it gives as plain Python."""

import math

import numpy as np
import pytest

from ruleplay.machine import stream
from ruleplay.machine.native import kernels
from ruleplay.machine.native.disk_cache import DiskCache
from ruleplay.machine.native.kernel_compiler import native
from ruleplay.machine.native.kernels import Floats, Ints, Record, Vectors


class Pot(Record):
    coins: int
    rate: float


class Bench(Record):
    whole: Ints
    real: Floats
    rows: Vectors
    pots: list[Pot]


def collatz(number: int) -> int:
    steps = 0
    while number != 1:
        number, steps = 3 * number + 1 if number & 1 else number // 2, steps + 1
    return steps


def everything(bench: Bench, count: int) -> int:
    for at in range(1, count):
        if not at % 7 or 20 < at <= 23:
            continue
        if at > 40 and at % 5 == 0:
            break
        bench.whole[at] = collatz(at) - max(at, 9) + abs(5 - at) + (~at << 2 >> 1)
        bench.whole[at] += kernels.below(at, 3, 1000) + kernels.count_bits(at) * (at < 9)
        bench.real[at] = kernels.exp(-at / 7) + kernels.log(at * 0.3) + kernels.fraction(5, at)
        bench.pots[at & 1].coins += int(bench.real[at] * 10) + kernels.lowest_bit(at)
        bench.pots[at & 1].rate -= kernels.sqrt(at)
    for at in range(3, 0, -1):
        bench.rows[at] += kernels.where_positive(bench.rows[0], bench.rows[at - 1]) * 0.5
    kernels.copy(bench.whole[2:], bench.whole[50:], 4)
    bench.real[0] = kernels.dot(bench.rows[1], bench.rows[3])
    return collatz(27)


def outcome(kernel):
    rows = kernels.vectors(4)
    rows[:] = np.random.default_rng(1).normal(size=rows.shape)
    pots = [Pot(coins=3), Pot(rate=0.5)]
    bench = Bench(whole=kernels.ints(60), real=np.zeros(60), rows=rows, pots=pots)
    result = kernel(bench, 60)
    arrays = [array.tolist() for array in (bench.whole, bench.real, rows)]
    return result, arrays, [(pot.coins, pot.rate) for pot in pots]


def test_native_code_agrees_with_python_bit_for_bit():
    found = outcome(native(everything))
    assert found == outcome(everything)
    assert found[0] == 111


@pytest.mark.parametrize("number", [1e-9, 0.03, 0.71, 1, 1.41, 2, 77.7, 600])
def test_exp_and_log_are_right_to_six_places(number):
    assert kernels.log(number) == pytest.approx(math.log(number), abs=1e-6)
    for power in (number, -number):
        assert kernels.exp(power) == pytest.approx(math.exp(power), rel=1e-6)


def test_kernels_draw_from_the_stream_of_the_game():
    key = stream.game_key(4, 2)
    assert [kernels.below(key, at, 37) for at in range(50)] == [
        stream.below(key, at, 37) for at in range(50)
    ]


def test_a_damaged_file_in_the_cache_counts_as_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEPLAY_CACHE", str(tmp_path))
    cache = DiskCache("things")
    cache.put("one", b"content")
    assert cache.get("one") == b"content"
    file = tmp_path / "things" / "one"
    file.write_bytes(file.read_bytes()[:-1])
    assert cache.get("one") is None


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("RULEPLAY_CACHE", str(tmp_path / "file"))
    DiskCache("things").put("one", b"content")
    assert DiskCache("things").get("one") is None
