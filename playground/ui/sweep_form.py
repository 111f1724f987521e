"""Choosing a sweep, and starting it."""

import math
from dataclasses import replace

import streamlit as st

from playground import limits
from playground.analysis.sweep import PAGE, plan_sweep, run_sweep, split_values
from playground.data.sources import UPLOAD
from playground.experiment.settings import CONTROLS, DEFAULT_EPOCHS, field_name, public_name
from playground.experiment.wording import value_label
from playground.texts import Problem
from playground.ui.comparing import choices, held, setting_name
from playground.ui.jobs import start_job
from playground.ui.visitor import md, t, visitor

EXAMPLES: dict[str, dict[str, str]] = {
    "starts": {},
    "width": {"hidden": "2;3;8"},
    "activation": {"activation": "tanh;relu;sigmoid;linear"},
    "rate": {"learning-rate": "0.0003;0.003;0.03;0.3;3"},
    "l2": {"l2": "0;0.0001;0.001;0.01;0.1"},
    "l1": {"l1": "0;0.0001;0.001;0.01;0.1"},
    "sheet": {
        "hidden": "2;3;5;5,5;7,7,7;7,7,7,7",
        "activation": "tanh;relu;sigmoid",
        "dataset": "circle;spiral",
        "noise": "0;0.15",
    },
}
# For settings that have no menu of their own. Any other value can be typed.
_SUGGESTED = {
    "hidden": "none;1;2;3;4;5;8;16;4,2;5,5;8,8;16,16;7,7,7;7,7,7,7;8,8,8,8",
    "conv": "none;4;8;16;8,16",
    "seed": "0;1;2;3;4",
    "epochs": "10;30;100;300;1000;3000",
    "target-loss": "none;0.3;0.1;0.03;0.01",
    "patience": "none;5;20;100",
    "threshold": "0.1;0.3;0.5;0.7;0.9",
}
_PLANE_FEATURES = "x1,x2;x1,x2,x1*x2;x1,x2,x1^2,x2^2;x1,x2,x1^2,x2^2,x1*x2,sin(x1),sin(x2)"
_FIRST = ("hidden", "activation", "learning-rate", "l2", "l1", "optimizer", "dataset", "noise")
# The seeds vary the start, and the axes change only the picture.
_VARIABLE = [
    name
    for name in dict.fromkeys([*_FIRST, *map(public_name, CONTROLS)])
    if name not in ("start-seed", "axes")
]


def _options(name: str) -> list[str]:
    session = visitor().session
    setup = session.run.setup
    options = [*CONTROLS[field_name(name)].options, *split_values(_SUGGESTED.get(name, ""))]
    if name == "features" and [column.name for column in setup.data.columns] == ["x1", "x2"]:
        options += split_values(_PLANE_FEATURES)
    if name == "dataset" and session.table is None:
        options.remove(UPLOAD)
    return list(dict.fromkeys([*options, session.settings.spelled()[name]]))


def _use_example(example: str) -> None:
    choices()["varied"] = list(EXAMPLES[example])
    for name, words in EXAMPLES[example].items():
        choices()[f"values-{name}"] = split_values(words)


def _values(name: str) -> list[str]:
    options, lang = _options(name), visitor().lang
    # Several can be typed or pasted at once, as on the command line.
    chosen = choices().get(f"values-{name}", [visitor().session.settings.spelled()[name]])
    chosen = list(dict.fromkeys(word for words in chosen for word in split_values(words)))
    choices()[f"values-{name}"] = chosen
    label = setting_name(name)
    with st.container(gap="xxsmall", key=f"vary-{name}"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"**{label}**", width="stretch")
            st.button(
                ":material/close:",
                f"drop-{name}",
                t("compare.sweep.drop", setting=label),
                on_click=lambda: choices().update(
                    varied=[n for n in choices()["varied"] if n != name]
                ),
                type="tertiary",
                size="small",
            )
        held(
            st.multiselect,
            f"values-{name}",
            chosen,
            t("compare.sweep.values", setting=label),
            options,
            format_func=lambda word: value_label(name, word, lang) if word in options else word,
            accept_new_options=not CONTROLS[field_name(name)].closed,
            placeholder=t("compare.sweep.values_hint"),
            label_visibility="collapsed",
            filter_mode="prefix",
            select_all=False,
        )
    return chosen


def _menus() -> None:
    own = choices()
    with st.container(horizontal=True, gap="xsmall"):
        names = {setting_name(name): name for name in _VARIABLE if name not in own["varied"]}
        st.menu_button(
            t("compare.sweep.add"),
            list(names),
            key="sweep-add",
            icon=":material/add:",
            on_click=lambda: own["varied"].append(names[st.session_state["sweep-add"]]),
            disabled=len(names) < 2,
            size="small",
        )
        examples = {t(f"compare.sweep.example.{name}"): name for name in EXAMPLES}
        st.menu_button(
            t("compare.sweep.examples"),
            list(examples),
            key="sweep-examples",
            on_click=lambda: _use_example(examples[st.session_state["sweep-examples"]]),
            size="small",
        )


def sweep_form() -> None:
    own, session = choices(), visitor().session
    if "varied" not in own:
        _use_example("width")
    _menus()
    varied = {name: _values(name) for name in own["varied"]}
    with st.container(horizontal=True, wrap=False):
        seeds = held(
            st.number_input,
            "seeds",
            5,
            t("compare.sweep.seeds"),
            1,
            limits.SWEEP_RUNS,
            help=t("compare.sweep.seeds_help"),
        )
        epochs = held(
            st.number_input,
            "epochs",
            session.settings.epochs or DEFAULT_EPOCHS,
            t("compare.sweep.epochs"),
            1,
            limits.EPOCHS,
            step=100,
            disabled="epochs" in varied,
        )
    runs = seeds * math.prod(map(len, varied.values()))
    label = t("compare.sweep.start_one") if runs == 1 else t("compare.sweep.start", runs=runs)
    if st.button(
        label, "sweep-start", type="primary", icon=":material/play_arrow:", width="stretch"
    ):
        experiment = session.run.experiment.restarted(session.settings.changed(epochs=epochs))
        try:
            sweep = plan_sweep(replace(experiment, table=session.table), varied, seeds, PAGE)
        except Problem as problem:  # said beside the button, and the last results stay
            st.error(md(problem.message), icon=":material/error:")
        else:
            own["sweeps"] = own.get("sweeps", 0) + 1
            start_job("sweep", run_sweep(sweep))
