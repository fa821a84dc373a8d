"""Model-written reviews with any number of labels, and models of them."""

import random
from functools import cache

from classifier.engine.multi_label import model_file, training
from classifier.engine.multi_label.recipe import recipe
from classifier.services.trained_models import trained_models

_REMARKS = {
    "价格": ["价格便宜", "太贵了", "很实惠"],
    "口味": ["味道很香", "汤太咸", "非常好吃"],
    "配送": ["送餐很快", "骑手迟到", "等了两小时"],
}
_ASIDES = ["今天下雨", "和朋友一起点的", "第一次来", "周末在家"]
TASTE_AND_DELIVERY = "味道很香，送餐很快"
NONE_OF_THEM = "今天下雨，周末在家"


def reviews(rows=150, *, fewest_labels=0):
    chance = random.Random(0)
    examples = []
    for _ in range(rows):
        labels = sorted(chance.sample(list(_REMARKS), chance.randint(fewest_labels, 2)))
        remarks = [*chance.sample(_ASIDES, 2), *(chance.choice(_REMARKS[label]) for label in labels)]
        examples.append((tuple(labels), "，".join(remarks)))
    return examples


@cache
def model_bytes(*, seed_words=(), fewest_labels=0):
    model = training.train(reviews(fewest_labels=fewest_labels), recipe({"seed_words": seed_words}))
    return model_file.dumps(model)


def uploaded(team, **options):
    return trained_models.upload_model(team.project, user=team.owner, name="M", data=model_bytes(**options))
