import re
from pathlib import Path

import pytest

from playground.data.sources import SOURCES
from playground.experiment.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def read(name):
    return (ROOT / name).read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert not [target for target in targets if not (page.parent / target).exists()]


def test_the_readme_lists_every_page():
    assert not [page.name for page in PAGES[1:] if f"docs/{page.name}" not in read("README.md")]


def test_every_setting_is_listed_with_its_default_and_so_is_every_data_set():
    for name, default in Settings().spelled().items():
        assert f"| `{name}` | `{default}` |" in read("docs/settings.md")
    assert not [name for name in SOURCES if f"`{name}`" not in read("docs/playground.md")]


def test_the_api_examples_run(tmp_path, capsys):
    import runpy

    script = tmp_path / "examples.py"
    script.write_text("\n".join(re.findall(r"```python\n(.*?)```", read("docs/api.md"), re.S)))
    runpy.run_path(str(script))
    assert re.sub(r"\s", "", capsys.readouterr().out).endswith("[[0.][1.][1.][0.]]")
