"""Named recipes."""

from collections.abc import Sequence

from msgspec.structs import replace

from classifier.engine.recipe import Features, Recipe, Rule

FAST = Recipe()

CLASSIC = Recipe(
    features=Features(character_orders=(), jieba="full", alphabetic_words=False),
    event_model="presence",
    prior="uniform",
    rule=Rule("ratio", ratio=10),
    max_documents_per_class=100_000,
)

# Chosen on books held out of the training set: see docs/model-card.md.
WENYAN = Recipe(
    features=Features(edges=True, alphabetic_words=False, min_count=3),
    event_model="nb-logistic",
    prior="uniform",
    rule=Rule("confidence", confidence=0.9),
    fragments=3,
    flag_scrambled=True,
)

PRESETS = {"fast": FAST, "classic": CLASSIC, "wenyan": WENYAN}


def with_lists(
    recipe: Recipe, *, stopwords: Sequence[str], keywords: Sequence[str], keywords_only: bool
) -> Recipe:
    features = replace(recipe.features, stopwords=tuple(stopwords), keywords=tuple(keywords))
    if keywords_only:
        features = replace(features, character_orders=(), jieba=None, alphabetic_words=False)
        recipe = replace(recipe, flag_scrambled=False)
    return replace(recipe, features=features)
