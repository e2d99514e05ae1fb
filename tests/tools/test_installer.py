"""The Windows installer under Wine, around a few files that stand in for the app.

.ci/windows runs these. The real app is installed in tests/gui/shell/test_real_window.py.
"""

import os
import shutil

import pytest
from PIL import Image

if not os.environ.get("BANDIT_APP", "").endswith("-setup.exe"):
    pytest.skip("needs the Wine and NSIS of .ci/windows", allow_module_level=True)

from tests import installed_copy as wine
from tests.installed_copy import ENTRY, UNINSTALLER, USER, files_in, install, registry, uninstall
from tools.installer import pack
from tools.windows import windows_path

OLD = {"BanditArcade.exe", "LICENSE.txt", "_internal/both.dll", "_internal/gone/old.dll"}
NEW = {"BanditArcade.exe", "LICENSE.txt", "_internal/both.dll", "_internal/né $1/new.dll"}
CLASSES = rf"{USER}\Classes"


@pytest.fixture(scope="module")
def setups(tmp_path_factory):
    work = tmp_path_factory.mktemp("Zoë's builds")
    Image.new("RGBA", (256, 256)).save(work / "icon.png")
    for version, names in (("0.9.0", OLD), ("1.2.3", NEW)):
        for name in names:
            (work / version / name).parent.mkdir(parents=True, exist_ok=True)
            (work / version / name).write_text(version)
        pack(work / version, work / "icon.png", version, work / f"{version}.exe")
    return work / "0.9.0.exe", work / "1.2.3.exe"


@pytest.fixture
def folder(tmp_path):
    yield tmp_path / "Zoë's apps 日本"
    if registry(ENTRY):
        uninstall()


def test_it_installs_for_one_user_and_leaves_no_trace(setups, folder):
    usual = wine.app_data() / "Local/Programs/Bandit Arcade"
    shutil.rmtree(usual, ignore_errors=True)
    toml = rf"{CLASSES}\.toml"
    assert wine.run("reg", "add", toml, "/ve", "/d", "Editor.File", "/f") == 0
    before = registry(CLASSES)
    assert b'level="asInvoker"' in setups[1].read_bytes()

    assert install(setups[1]) == 0
    assert files_in(usual) == {*NEW, UNINSTALLER} and wine.start_entry().exists()
    entry, classes = registry(ENTRY)[ENTRY], registry(CLASSES)
    assert (entry["DisplayName"], entry["DisplayVersion"]) == ("Bandit Arcade", "1.2.3")
    changed = {key.split("\\")[3] for key in classes if classes[key] != before.get(key)}
    assert changed == {".bandit", ".toml", "BanditArcade.Game", "BanditArcade.Lesson"}
    assert classes[toml] == {"@": "Editor.File"}
    assert "BanditArcade.Lesson" in classes[rf"{toml}\OpenWithProgids"]

    uninstall()
    assert not (usual.exists() or wine.start_entry().exists() or registry(ENTRY))
    assert registry(CLASSES) == before


def test_an_upgrade_and_a_removal_touch_only_the_apps_files(setups, folder):
    mine = {"essay.txt", "_internal/my game.bandit"}
    folder.mkdir()
    (folder / "essay.txt").touch()
    assert install(setups[0], folder) == 0
    (folder / "_internal/my game.bandit").touch()

    assert install(setups[1]) == 0  # It finds the folder by itself.
    assert files_in(folder) == {*NEW, *mine, UNINSTALLER}
    assert {(folder / name).read_text() for name in NEW} == {"1.2.3"}
    assert not (folder / "_internal/gone").exists()
    assert registry(ENTRY)[ENTRY]["DisplayVersion"] == "1.2.3"

    uninstall()
    assert files_in(folder) == mine


def test_a_bad_folder_costs_nothing_and_a_good_one_replaces_the_old(setups, folder, tmp_path):
    assert install(setups[0], folder) == 0
    (project := tmp_path / "project").mkdir()
    (project / "LICENSE.txt").write_text("mine")
    for bad in (project, project / "LICENSE.txt/under a file"):
        assert install(setups[1], bad) == 4
    assert files_in(project) == {"LICENSE.txt"} and (project / "LICENSE.txt").read_text() == "mine"
    assert files_in(folder) == {*OLD, UNINSTALLER}

    assert wine.run(setups[1], "/S", f"/D={windows_path(tmp_path)}\\other\\") == 0
    assert not folder.exists()
    assert registry(ENTRY)[ENTRY]["InstallLocation"] == windows_path(tmp_path / "other")
