"""The scale of the degree of 文言 that ships with Wenbai. scripts/build_degree.py makes its file."""

import json
from functools import cache

import numpy as np

from classifier.common.paths import SHIPPED_DATA
from classifier.engine.degree.scale import DegreeScale

DEGREE_PATH = SHIPPED_DATA / "degree.json"


@cache
def degree_scale() -> DegreeScale:
    stored = json.loads(DEGREE_PATH.read_bytes())
    return DegreeScale(stored["words"], np.array(stored["classical"]), np.array(stored["vernacular"]))
