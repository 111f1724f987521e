import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.experiment.settings import CONTROLS, Settings
from playground.texts import Problem, has_text


@pytest.mark.parametrize(
    "name, word",
    [
        ("hidden", ",".join(["4"] * 10)),
        ("hidden", "257"),
        ("hidden", ""),
        ("noise", "2000"),
        ("learning-rate", "abc"),
        ("learning-rate", "nan"),
        ("learning-rate", "inf"),
        ("batch-size", "0"),
        ("split", "60/20/30"),
        ("activation", "tanh,cos"),
        ("dataset", "../x"),
        ("epochs", "1e99"),
    ],
)
def test_a_bad_value_is_refused_by_name_with_what_is_allowed(name, word):
    with pytest.raises(Problem, match=f"not allowed for {name}. Use "):
        Settings(**{name: word})


def test_spellings_mean_what_people_expect():
    typed = {"hidden": "None", "activation": "Leaky_ReLU", "batch-size": "FULL", "split": "70/30"}
    assert Settings(**typed) == Settings(
        hidden=(), activation=("leaky-relu",), batch_size=None, split=(70, 0, 30)
    )


def test_the_start_seed_follows_the_seed_until_it_is_given():
    assert (Settings(seed=7).run_seed, Settings(seed=7, start_seed=0).run_seed) == (7, 0)


@pytest.mark.parametrize("field", CONTROLS)
def test_every_setting_is_explained_and_every_menu_entry_is_allowed(field):
    assert has_text(f"settings.{field}.label") and has_text(f"settings.{field}.help")
    for word in CONTROLS[field].options:
        settings = Settings(**{field: word})
        assert Settings(**settings.spelled()) == settings


@given(st.sampled_from(list(CONTROLS)), st.text(max_size=12) | st.floats().map(str))
def test_any_text_is_either_refused_or_survives_spelling(field, word):
    try:
        settings = Settings(**{field: word})
    except Problem as problem:
        assert problem.message.render("zh")
    else:
        assert Settings(**settings.differences()) == settings


def test_a_column_name_may_hold_a_comma_or_be_a_reserved_word():
    for names in [("a,b", 'say "x"'), ("auto",)]:
        assert Settings(**Settings(features=names).spelled()).features == names


@pytest.mark.parametrize("word", ["8，8", "８、８", "8 8", " 8 , 8 "])
def test_a_list_may_be_typed_with_spaces_or_on_a_chinese_keyboard(word):
    assert Settings(hidden=word).hidden == (8, 8)
    assert Settings(features="长（米）, 宽").features == ("长（米）", "宽")


@pytest.mark.parametrize("name", [name for name, control in CONTROLS.items() if control.options])
def test_a_menu_spells_each_value_as_the_settings_do(name):
    for word in CONTROLS[name].options:
        assert Settings(**{name: word}).spelled()[name.replace("_", "-")] == word
