import json

import pytest

from bandit_engine.lessons.progress import Progress
from bandit_gui.services.preferences import Preferences


def stored(home):
    return json.loads((home / "settings.json").read_text())


@pytest.mark.parametrize("field", ["challenge_codes", "recent_games"])
def test_two_windows_add_to_one_list_and_keep_their_own_look(tmp_path, field):
    one, other = Preferences(tmp_path), Preferences(tmp_path)
    one.put_first(field, "a")
    other.put_first(field, "b")
    other.change(zoom=2.0)
    one.put_first(field, "c")
    one.change(motion=False)
    assert getattr(other.values, field) == ("c", "b", "a") and one.values.zoom == 1
    later = Preferences(tmp_path).values
    assert (getattr(later, field), later.zoom, later.motion) == (("c", "b", "a"), 2, False)


@pytest.mark.parametrize(
    "bad",
    [
        '"zoom": "big"',
        '"zoom": NaN',
        f'"zoom": {10**400}',
        '"geometry": "?"',
        '"geometry": "\\ud800"',
        '"motion": null',
        '"version": "two"',
        '"own_machines": {"means": 3}',
        '"hidden_panels": {}',
    ],
    ids=range(9),
)
def test_one_bad_value_costs_only_itself(tmp_path, bad):
    text = f'{{"theme": "light", "challenge_codes": ["a", 7, "b"], {bad}}}'
    (tmp_path / "settings.json").write_text(text, "utf-8-sig")
    Preferences(tmp_path).put_first("challenge_codes", "c")
    values = Preferences(tmp_path).values
    assert (values.theme, values.challenge_codes, values.zoom) == ("light", ("c", "a", "b"), 1)


def test_a_newer_or_foreign_file_keeps_all_that_was_not_changed(tmp_path):
    theirs = {"format": "other", "version": 7, "zoom": {"x": 2}, "plugins": [{"é": None}]}
    (tmp_path / "settings.json").write_text(json.dumps(theirs))
    Preferences(tmp_path).change(theme="light")
    assert stored(tmp_path) == theirs | {"theme": "light"}


@pytest.mark.parametrize("name", ["settings", "progress"])
def test_every_unreadable_file_is_set_aside(tmp_path, name):
    contents = [b'{"challenge_codes": ["a"', b"\xff\x00\xff", b"[1]"]
    for content in contents:
        (tmp_path / f"{name}.json").write_bytes(content)
        Preferences(tmp_path).change(motion=False)
        Progress(tmp_path / "progress.json").reset()
    aside = [path.read_bytes() for path in tmp_path.glob(f"{name}.unreadable*.json")]
    assert sorted(aside) == sorted(contents) and stored(tmp_path)["motion"] is False


def test_a_code_that_the_disk_refused_is_stored_with_the_next_change(tmp_path):
    home = tmp_path / "home"
    home.write_text("in the way")
    settings = Preferences(home)
    settings.put_first("challenge_codes", "a")
    assert settings.values.challenge_codes == ("a",)
    home.unlink()
    Preferences(home).put_first("challenge_codes", "b")
    settings.change(motion=False)
    assert stored(home)["challenge_codes"] == ["a", "b"]
