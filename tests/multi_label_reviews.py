"""A small multi-label model of model-written restaurant reviews."""

from functools import cache
from itertools import product

from classifier.engine.multi_label import recipe, training

TASTE = "味道很好吃"
DELIVERY = "骑手送得快"
BOTH = f"{TASTE}，{DELIVERY}"
NEITHER = "今天星期三"
UNKNOWN = "鼕鼕"


@cache
def reviews_model(taste="口味", delivery="配送"):
    tastes = [TASTE, "味道太咸", "菜很好吃", ""]
    deliveries = [DELIVERY, "骑手迟到", "送得太慢", ""]
    remarks = [NEITHER, "第二次下单", "给同事点的", ""]
    examples = []
    for parts in product(tastes, deliveries, remarks):
        labels = tuple(sorted(label for label, part in zip((taste, delivery), parts, strict=False) if part))
        if any(parts):
            examples.append((labels, "，".join(filter(None, parts))))
    examples += [((), f"{first}，{second}") for first, second in product(remarks[:3], repeat=2)]
    return training.train(examples, recipe.recipe({}))
