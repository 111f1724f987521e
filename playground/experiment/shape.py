"""The settings to change when one hidden layer is changed. Layers count from 0."""

from playground.experiment.settings import Settings

NEW_UNITS = 4  # in a first hidden layer


def _activations(settings: Settings) -> list[str]:
    """One for each hidden layer. The last one named repeats."""
    names, count = settings.activation, len(settings.hidden)
    return [*names, *names[-1:] * count][:count]


def _spelled(settings: Settings, names: list[str]) -> tuple[str, ...]:
    if len(set(names)) > 1:
        return tuple(names)
    return tuple(names[:1]) or settings.activation[:1]


def with_layer_added(settings: Settings) -> dict[str, object]:
    return {"hidden": (*settings.hidden, *(settings.hidden[-1:] or [NEW_UNITS]))}


def without_layer(settings: Settings, layer: int) -> dict[str, object]:
    """The other layers keep their activations, and stay frozen or not."""
    hidden, names = list(settings.hidden), _activations(settings)
    if not 0 <= layer < len(hidden):
        return {}
    del hidden[layer], names[layer]
    was_frozen = len(settings.conv) + layer < settings.frozen
    return {
        "hidden": tuple(hidden),
        "activation": _spelled(settings, names),
        "frozen": settings.frozen - was_frozen,
    }


def with_units_added(settings: Settings, layer: int, units: int) -> dict[str, object]:
    """A negative number takes units away. A layer that has none left goes."""
    hidden = [n + units * (i == layer) for i, n in enumerate(settings.hidden)]
    return (
        {"hidden": tuple(hidden)} if min(hidden, default=1) > 0 else without_layer(settings, layer)
    )


def with_activation(settings: Settings, layer: int, name: str) -> dict[str, object]:
    names = [name if i == layer else own for i, own in enumerate(_activations(settings))]
    return {"activation": _spelled(settings, names)}
