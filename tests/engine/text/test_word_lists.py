import pytest

from classifier.common.errors import InputError
from classifier.engine.explanation.contributions import explain
from classifier.engine.scoring import model_file
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.training.presets import CLASSIC, FAST, WENYAN, adjusted
from classifier.engine.training.trainers import train

WORDS = Recipe(FeatureConfig(character_orders=(), jieba="precise"))


def trained(text, recipe=FAST, stopwords=(), keywords=(), keywords_only=False):
    recipe = adjusted(recipe, {"stopwords": stopwords, "keywords": keywords, "keywords_only": keywords_only})
    return train([("a", text), ("b", "")], recipe)


def features(*arguments, **lists):
    vocabulary = trained(*arguments, **lists).counts.vocabulary
    return sorted(vocabulary.text(feature) for feature in range(len(vocabulary)))


def test_a_stopword_goes_only_as_a_whole_word_and_leaves_a_boundary():
    assert features("我的目的", stopwords=["的"]) == sorted(["我", "目", "的", "目的"])
    assert features("The theory of it, don’t", stopwords=["THE", "of it", "don't"]) == ["theory"]


def test_entries_match_in_either_script():
    assert features("我们读书", WORDS, stopwords=["我們"]) == ["读书"]


@pytest.mark.parametrize("recipe", [WORDS, CLASSIC], ids=["precise", "full"])
def test_a_keyword_stays_one_token(recipe):
    assert features("提供正规发票", recipe, keywords=["正规发票"]) == ["提供", "正规发票"]


def test_a_keyword_is_a_feature_whatever_the_recipe():
    assert features("提供正规发票", WENYAN, keywords=["正规发票"]) == [
        "正规发票"
    ]  # All else is below the minimum count.


def test_keywords_can_be_the_only_vocabulary():
    keywords = ["正规发票", "发票", "win", "free call", "absent"]
    found = features("正规发票 winter Free call", keywords=keywords, keywords_only=True)
    assert found == sorted(["正规发票", "发票", "free call"])


def test_a_stopword_does_not_break_a_keyword():
    assert "我的祖国" in features("我的祖国的山", stopwords=["的"], keywords=["我的祖国"])


def test_one_models_lists_never_touch_anothers_segmentation():
    before = features("提供正规发票的公司", WORDS)
    features("提供正规发票的公司", WORDS, keywords=["正规发票"], stopwords=["公司"])
    assert features("提供正规发票的公司", WORDS) == before == sorted(["提供", "正规", "发票", "的", "公司"])


def test_a_saved_model_keeps_its_lists_and_paints_no_stopword():
    model = model_file.loads(model_file.dumps(trained("我的目的我", stopwords=["的"], keywords=["目的"])))
    assert (model.recipe.features.stopwords, model.recipe.features.keywords) == (("的",), ("目的",))
    assert [abs(contribution) > 1e-9 for contribution in explain(model, "我的目的").paint] == [
        True,
        False,
        True,
        True,
    ]


@pytest.mark.parametrize(
    ("lists", "cause"),
    [
        ({"stopwords": ["的", "了"]}, "after the stopwords"),
        ({"keywords": ["无"], "keywords_only": True}, "None of the keywords"),
    ],
)
def test_lists_that_leave_nothing_are_named_as_the_cause(lists, cause):
    with pytest.raises(InputError, match=cause):
        trained("的，了", **lists)
