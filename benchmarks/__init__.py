"""Measures Wenbai against its peers, on the same data in the same run. See docs/benchmarks.md."""

import os

# Every figure is for one thread. This has to be set before numpy is imported.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
