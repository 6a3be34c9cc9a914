"""Writes the transform of the signal, in double precision."""

import os
from pathlib import Path

import numpy as np

buffers = Path(os.environ["SUITE_BUFFERS"])
signal = np.load(buffers / "signal.npy").astype(np.float64)
np.save(buffers / "signal.expected.npy", np.fft.fft(signal[:, 0] + 1j * signal[:, 1]))
