"""Made-up texts with as many distinct features as a real corpus has, and in any number of classes."""

import random

_FIRST_CHARACTER, _CHARACTERS, _WORDS = 0x4E00, 1500, 1200


def headlines(rows, *, classes, seed=0):
    """Return examples that draw two words from their class's own, and three from all."""
    spelling, chance = random.Random(0), random.Random(seed)
    characters = [chr(_FIRST_CHARACTER + number) for number in range(_CHARACTERS)]
    words = ["".join(spelling.sample(characters, 3)) for _ in range(_WORDS)]
    examples = []
    for row in range(rows):
        own = words[row % classes :: classes]
        chosen = chance.choices(own, k=2) + chance.choices(words, k=3)
        examples.append((f"topic {row % classes}", "".join(chance.sample(chosen, len(chosen)))))
    return examples


def digests(rows, *, labels, seed=0):
    """Return examples that join up to three headlines, and have the label of each."""
    chance = random.Random(seed)
    stories = headlines(3 * rows, classes=labels, seed=seed)
    examples = []
    for number in range(rows):
        chosen = chance.sample(stories, chance.randint(0, 3))
        text = "，".join([f"第{number}期", *(text for _, text in chosen)])
        examples.append((tuple(sorted({label for label, _ in chosen})), text))
    return examples
