"""Writes logits that would overflow a naive softmax, and their softmax."""

import os
from pathlib import Path

import numpy as np

buffers = Path(os.environ["SUITE_BUFFERS"])
shape = int(os.environ["SUITE_PARAM_rows"]), int(os.environ["SUITE_PARAM_n"])
random = np.random.default_rng(int(os.environ["SUITE_SEED"]))

x = random.normal(100, 3, shape).astype(np.float32)
powers = np.exp(x.astype(np.float64))
np.save(buffers / "x.npy", x)
np.save(buffers / "y.expected.npy", powers / powers.sum(axis=1, keepdims=True))
