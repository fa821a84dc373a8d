"""The built-in proofreading counts as one zip. Users never store one, so its form is free to change."""

import io
import zipfile
from typing import NamedTuple

import msgspec
import numpy as np

from classifier.engine.proofreading.character_model import CharacterModel
from classifier.engine.proofreading.detector import Detector
from classifier.engine.proofreading.lexicon import Lexicon
from classifier.engine.text import ngrams


class LexiconFile(NamedTuple):
    lexicon: Lexicon
    characters: CharacterModel
    detector: Detector


def dumps(lexicon: Lexicon, characters: CharacterModel, detector: Detector) -> bytes:
    members = {
        "lexicon.json": msgspec.json.encode(lexicon),
        "detector.json": msgspec.json.encode(detector),
        "grams": ngrams.unpack(characters.keys).astype("<u4").tobytes(),
        "counts": characters.counts.astype("<u4").tobytes(),
    }
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 9)
    return out.getvalue()


def loads(data: bytes) -> LexiconFile:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        grams = np.frombuffer(archive.read("grams"), "<u4")
        counts = np.frombuffer(archive.read("counts"), "<u4")
        return LexiconFile(
            msgspec.json.decode(archive.read("lexicon.json"), type=Lexicon),
            CharacterModel(ngrams.pack(grams.reshape(ngrams.MAX_ORDER, -1)), counts.astype(np.int64)),
            msgspec.json.decode(archive.read("detector.json"), type=Detector),
        )
