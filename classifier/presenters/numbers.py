def chance(probability: float) -> str:
    """A model is never certain, so rounding never makes it look so."""
    if probability > 0.999:
        return ">\u00a099.9%"
    return "<\u00a00.1%" if probability < 0.001 else f"{probability:.1%}"
