"""A lecturer brings a PDF and pictures."""

from PySide6.QtGui import QGuiApplication, QImage

from bandit_engine.files.pdfs import Pdf
from bandit_engine.lessons import read_lesson
from bandit_gui.learn.still_stages import PdfStage
from tests.gui.play.test_game_files import drop
from tests.slide_decks import deck, encoded, flag, scans


def corner_colour(stage):
    """Just above and to the left of the middle, as the nearest pure colour."""
    image = stage.grab().toImage()
    colour = image.pixelColor(image.width() // 2 - 30, image.height() // 2 - 30)
    return tuple(round(part) for part in colour.getRgbF()[:3])


def test_a_pdf_opens_as_a_lecture_and_its_pages_turn(launch, tmp_path):
    (path := tmp_path / "Scans.PDF").write_bytes(scans("red", "blue"))
    user = launch(f'"{path.as_posix()}"')
    learn = user.window.learn
    assert learn.editor.draft.titles == ["Page 1", "Page 2"]
    learn.open_file(learn.editor.file.path)
    user.return_to_window()
    assert corner_colour(user.find("Page 1", PdfStage)) == (1, 0, 0)
    user.press("PgDown")
    assert corner_colour(user.find("Page 2", PdfStage)) == (0, 0, 1)


def test_a_long_pdf_opens_behind_a_progress_bar_that_can_stop_it(launch, tmp_path):
    titles = [f"Topic {number}" for number in range(51)]
    (path := tmp_path / "term.pdf").write_bytes(deck(*(f"{title}|words" for title in titles)))
    user = launch()
    user.window.open_path(path)
    user.dialog.reject()
    assert not user.window.learn.lecturing.has_lessons
    user.window.open_path(path)
    editor = user.window.learn.editor
    user.wait_until(editor.isVisible)
    assert user.dialog is None and editor.draft.titles == titles
    assert [step.page for step in read_lesson(editor.file.path).steps] == list(range(51))


def test_a_long_pdf_updates_its_lecture_behind_a_progress_bar(launch, tmp_path, monkeypatch):
    (path := tmp_path / "week.pdf").write_bytes(deck("Regret|a price"))
    user = launch()
    drop(user, path)
    editor, pdf = user.window.learn.editor, Pdf(deck("Welcome|to all", "Regret|a price"))
    monkeypatch.setattr("bandit_gui.learn.editor.inserting._MANY_PAGES", 1)
    editor.inserter.take_pdf(pdf, "week.pdf")
    user.dialog.reject()
    assert editor.draft.titles == ["Regret"]
    editor.inserter.take_pdf(pdf, "week.pdf")
    editor.change(editor.draft.with_title("Changed meanwhile"), 0)
    user.wait_until(lambda: editor.draft.titles == ["Welcome", "Regret"])
    assert editor.draft.title == "Changed meanwhile"


def test_a_changed_pdf_updates_its_lecture_and_that_can_be_undone(launch, tmp_path):
    (path := tmp_path / "week.pdf").write_bytes(deck("Regret|a price", "Greedy|it sticks"))
    user = launch()
    drop(user, path)
    editor = user.window.learn.editor
    user.wait_until(lambda: not editor.busy)
    assert "a price" in editor.preview.slide.stage.accessibleDescription()
    user.click("Add text")
    path.write_bytes(deck("Welcome|to all", "Regret|a price", "Greedy|it sticks"))
    drop(user, path)
    user.click("Update")
    assert editor.draft.titles == ["Welcome", "Regret", "A slide", "Greedy"]
    user.press("Ctrl+Z")
    assert [step.page for step in read_lesson(editor.file.path).steps] == [0, 0, 1]


def test_a_picture_is_pasted_or_dropped_and_described(launch, tmp_path):
    user = launch()
    user.window.learn.lecturing.start_new()
    editor = user.window.learn.editor
    editor.form.text.setFocus()
    QGuiApplication.clipboard().setImage(QImage.fromData(encoded(flag("red"), "PNG")))
    user.press("Ctrl+V")
    QGuiApplication.clipboard().clear()
    user.type("The picture's description", "A red quarter")
    user.wait_until(lambda: not editor.busy)
    stage = editor.preview.slide.stage
    assert (corner_colour(stage), stage.accessibleDescription()) == ((1, 0, 0), "A red quarter")
    (path := tmp_path / "photo.JPG").write_bytes(encoded(flag("blue"), "JPEG"))
    drop(user, path)
    assert editor.index == 1 and corner_colour(editor.preview.slide.stage) == (0, 0, 1)
