"""Settings in words, for menus, tables and reports. The results are plain text."""

from playground.experiment.settings import CONTROLS, field_name
from playground.texts import has_text, text


def value_label(name: str, word: str, lang: str) -> str:
    """How a setting's spelled value reads on screen."""
    field = field_name(name)
    control = CONTROLS[field]
    if field == "dataset":
        return text(f"data.set.{word}", lang)
    if control.closed or word == control.empty:
        keys = {item: f"settings.word.{item}" for item in word.split(",")}
        if all(map(has_text, keys.values())):
            return ", ".join(text(keys[item], lang) for item in word.split(","))
    return "0.00001" if word == "1e-05" else word
