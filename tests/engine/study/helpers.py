from classifier.engine.study.passages import Contents, Passage


def placed(texts, work="书"):
    """Each text as a chapter."""
    contents = Contents()
    return [Passage(contents.place_of(work, "", n, n), text, n) for n, text in enumerate(texts, 1)], contents
