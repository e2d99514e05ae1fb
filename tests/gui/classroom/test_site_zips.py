"""A course site's zip on the Class screen."""

from tests.engine.classroom.test_site_gradebooks import download, won
from tests.engine.classroom.test_tournament_entries import zipped
from tests.gui.classroom.test_challenge import exported, ranking


def open_zip(launch, tmp_path, students):
    user = launch()
    user.command("Open a zip of results…")
    user.pick_file(zipped(tmp_path / "site.zip", download("Blackboard", students)))
    results = user.window.classroom.results
    user.wait_until(results.isVisible)
    return user, results


def test_the_screen_and_both_gradebooks_have_one_row_for_each_student(launch, tmp_path):
    latest = "r.json", won(3, "Ann", 2)
    students = [
        ("Ann", ("r.json", won(1, "Ann", 1)), latest),
        ("Bo", latest),
        ("Cy", ("a.pdf", "")),
    ]
    user, results = open_zip(launch, tmp_path, students)
    assert ranking(results) == [("1", "Ann", "3"), ("", "Bo", "3"), ("", "Cy", "")]
    assert results.title.text() == "site.zip: 3 students, 1 with no result"
    assert "2 different games" in results.picked.text()
    user.click_item(results.table, 2, 1)
    assert not results.replay.isEnabled() and not results.count.isEnabled()
    assert "a.pdf is set aside" in results.picked.text()
    for page in "Challenge", "Gradebook":
        user.click(page)
        rows = exported(user, tmp_path / f"{page}.csv")
        assert [row["Name"] for row in rows] == ["Ann", "Bo", "Cy"]


def test_a_long_note_does_not_push_its_row_out_of_view(launch, tmp_path):
    students = [(f"Student {n}", ("r.json", won(4, f"Student {n}", n))) for n in range(1, 30)]
    students.append(("Zoe", *(("r.json", won(1, "Someone else", seed)) for seed in (41, 42))))
    user, results = open_zip(launch, tmp_path, students)
    table = results.table
    user.press(*["Down"] * 29)
    assert "2 different games" in results.picked.text()
    assert table.visualRect(table.currentIndex()).bottom() <= table.viewport().height()
