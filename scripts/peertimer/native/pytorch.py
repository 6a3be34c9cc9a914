#!/usr/bin/env python3
"""Times PyTorch's int4 product and its fused attention. It takes jobs as job.h describes, and times as cuda_timing.h does."""

# Only a machine with a GPU needs PyTorch.
# mypy: disable-error-code="import"

import os
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

Work = Callable[[], torch.Tensor]


@dataclass
class Job:
    saved: str
    params: dict[str, str]

    def sizes(self, *names: str) -> list[int]:
        return [int(self.params[name]) for name in names]

    def load(self, buffer: str, *shape: int) -> torch.Tensor:
        return torch.from_numpy(numpy.load(f"{self.saved}/{buffer}.npy")).cuda().view(shape)

    def require_same(self, got: torch.Tensor, buffer: str, share: float) -> None:
        """Our output has been checked. This shows only that the peer, which rounds to 16 bits, did the same job."""
        ours = self.load(f"output/{buffer}", *got.shape)
        if not (got.float() - ours).abs().max() <= share * ours.abs().max():
            sys.exit(f"the peer's {buffer} differs from ours")


def device_time(work: Work) -> float:
    return statistics.median(round_time(work) for _ in range(int(os.environ["PEER_ROUNDS"])))


def round_time(work: Work) -> float:
    """Returns the median in nanoseconds. The work is queued behind a spin, so that it never waits for the host."""
    repeats, spin_cycles = 31, 2_000_000
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    times: list[float] = []
    for _ in range(1 + repeats):
        torch.cuda._sleep(spin_cycles)
        start.record()
        work()
        end.record()
        end.synchronize()
        times.append(1e6 * start.elapsed_time(end))
    return statistics.median(times[1:])


def qgemv(job: Job) -> float:
    """Takes the fastest of the weights' three layouts. The vectors and the scales must be bfloat16."""
    m, k, vectors = job.sizes("m", "k", "vectors")
    block = 32
    ggml = job.load("input/weights", m, k // block, block // 2)
    codes = torch.cat((ggml & 15, ggml >> 4), dim=2).view(m, k)
    pairs = codes[:, ::2] << 4 | codes[:, 1::2]
    scales = job.load("input/scales", m, k // block).t().bfloat16()
    scales_and_zeros = torch.stack((scales, torch.zeros_like(scales)), dim=2).contiguous()
    x = job.load("input/x", vectors, k).bfloat16()
    times = []
    for tiles in (2, 4, 8):
        if k % (16 * tiles) == 0:
            packed = torch._convert_weight_to_int4pack(pairs, tiles)
            work = partial(torch._weight_int4pack_mm, x, packed, block, scales_and_zeros)
            job.require_same(work(), "y", 0.03)
            times.append(device_time(work))
    return min(times)


def attention(backend: SDPBackend, job: Job) -> float:
    batch, heads, kv_heads, context, size = job.sizes("batch", "heads", "kv_heads", "context", "head_size")
    q = job.load("input/q", batch, heads, 1, size)
    k, v = (job.load(f"input/{name}", batch, kv_heads, context, size) for name in "kv")
    work = partial(torch.nn.functional.scaled_dot_product_attention, q, k, v, enable_gqa=heads > kv_heads)
    with sdpa_kernel(backend):
        job.require_same(work(), "o", 0.01)
        return device_time(work)


TIMERS: dict[str, Callable[[Job], float]] = {
    "qgemv": qgemv,
    "cudnn-attention": partial(attention, SDPBackend.CUDNN_ATTENTION),
    "flash-attention": partial(attention, SDPBackend.FLASH_ATTENTION),
}

if __name__ == "__main__":
    for line in sys.stdin:
        name, saved, _, *params = line.rstrip("\n").split("\t")
        print(round(TIMERS[name](Job(saved, dict(zip(params[::2], params[1::2]))))), flush=True)
