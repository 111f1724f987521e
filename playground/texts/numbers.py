"""A measured figure, as it is written in either language."""

import math


def number(value: float | None, sign: str = "") -> str:
    """Three decimals, unless those would say too little or too much. A `sign` of "+" is shown."""
    if value is None or not math.isfinite(value):
        return "–"
    size = abs(value)
    form = ".2g" if size >= 1e7 or 0 < size < 1e-3 else ",.0f" if size >= 100 else ".3f"
    return f"{value:{sign}z{form}}".replace("-", "−")
