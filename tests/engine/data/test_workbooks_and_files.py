"""Sheets, hidden and merged cells, a file for each machine, and encodings."""

import zipfile

import pytest
import xlsxwriter

from bandit_engine.base.errors import InputError
from bandit_engine.data import AmbiguousData, Reading, read_data

OLD = [["Date", "Views", "Clicks"], ["2024-03-01", 100, 4], ["2024-03-02", 100, 6]]
NEW = [["Date", "Views", "Clicks"], ["2024-03-01", 100, 9], ["2024-03-02", 100, 11]]
LOG = [["arm", "kg"], ["a", 1], ["a", 9], ["b", 2], ["b", 4]]


def means(table):
    return dict(zip(table.names, table.means, strict=True))


@pytest.fixture
def workbook(tmp_path):
    def write(sheets, change=lambda book, sheet: None):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for place, row in enumerate(rows):
                    sheet.write_row(place, 0, row)
            change(book, sheet)
        return tmp_path / "book.xlsx"

    return write


@pytest.fixture
def files(tmp_path):
    def write(**texts):
        for name, text in texts.items():
            (tmp_path / f"{name}.csv").write_text(text.replace(" / ", "\n"))
        return [tmp_path / f"{name}.csv" for name in texts]

    return write


def test_each_sheet_may_be_a_machine(workbook):
    path = workbook({"Old": OLD, "New": NEW, "About": [["By", "When"], ["me", "today"]]})
    with pytest.raises(AmbiguousData, match=r'--sheet "\*"') as caught:
        read_data(path)
    table = read_data(path, caught.value.answers[-1].reading)
    assert (table.names, table.means) == (("Old", "New"), (0.05, 0.1))
    assert "the sheet “About”" in table.summary


def test_sheets_of_one_column_need_no_question(workbook):
    path = workbook({"a": [["kg"], [1], [2]], "Notes": [["Hello"]], "b": [["kg"], [5]]})
    assert means(read_data(path)) == {"a": 1.5, "b": 5}


@pytest.mark.parametrize(
    ("old", "new", "reading", "expected"),
    [
        ("day,views,clicks / 1,100,4 / 2,100,6", "day,Clicks,Views / 1,20,200", None, (0.05, 0.1)),
        ("1 / 0 / 0 / 0", "1 / 0", None, (0.25, 0.5)),
        ("weight in g / 1,5 / 2,5", "weight in g / 3,5", None, (2, 3.5)),
        ("old page / 1 / 0", "new page / 1 / 1", None, (0.5, 1)),
        (",kg / 0,4 / 1,6", ",kg / 0,7 / 1,9", None, (5, 8)),
        ("arm,kg / a,4 / a,6", "arm,kg / b,7 / b,9", None, (5, 8)),
        ("kg / 4 /  / 8", "kg / 1", Reading(blanks="zero"), (4, 1)),
        ("result / no click / click", "result / click", Reading(wins=("click",)), (0.5, 1)),
        ("day,kg / 1,4 / 2,6 / Total,10", "day,kg / 1,3", None, (5, 3)),
    ],
)
def test_each_file_may_be_a_machine(files, old, new, reading, expected):
    table = read_data(files(old=old, new=new), reading)
    assert (table.names, table.means) == (("old", "new"), expected)
    assert table.source == "old.csv and new.csv"


def test_files_that_name_machines_are_asked_about(files):
    paths = files(may="arm,kg / a,1 / b,2", june="arm,kg / a,3 / b,6")
    with pytest.raises(AmbiguousData, match="--machine-column File"):
        read_data(paths)
    assert means(read_data(paths, Reading("arm"))) == {"a": 2, "b": 4}


def test_a_fault_among_files_names_its_file_and_row(files):
    with pytest.raises(InputError, match="Row 3 of “new” has “x”"):
        read_data(files(old="id,kg / 1,4 / 2,5", new="id,kg / 1,7 / 2,x"))
    with pytest.raises(InputError, match=r"^new\.csv: It is empty"):
        read_data(files(old="kg / 4", new=""))
    with pytest.raises(InputError, match="different names"):
        read_data(files(old="kg / 4") * 2)


def test_a_merged_name_holds_for_each_of_its_rows(workbook):
    def merge(book, sheet):
        sheet.merge_range("A2:A3", "a")
        sheet.merge_range("A4:A5", "b")

    assert means(read_data(workbook({"Log": LOG}, merge))) == {"a": 5, "b": 3}


def with_hidden_row_in_ods(path):
    def row(cells, more=""):
        cell = '<t:table-cell office:value-type="string"><text:p>{}</text:p></t:table-cell>'
        return f"<t:table-row{more}>{''.join(map(cell.format, cells))}</t:table-row>"

    rows = [row(cells, ' t:visibility="filter"' * (cells == ["a", 9])) for cells in LOG]
    table = f'<t:table t:name="Log">{"".join(rows)}</t:table>'
    table = table.replace("<t:", "<table:").replace("</t:", "</table:").replace(" t:", " table:")
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr("content.xml", f"<office:document {spaces}>{table}</office:document>")
    return path


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_hidden_rows_are_asked_about(workbook, tmp_path, kind):
    sheets = {"Notes": [["Hello"]], "Log": LOG}
    path = workbook(sheets, lambda book, sheet: sheet.set_row(2, options={"hidden": True}))
    path = path if kind == "xlsx" else with_hidden_row_in_ods(tmp_path / "book.ods")
    with pytest.raises(AmbiguousData, match="1 hidden row, from row 3") as caught:
        read_data(path)
    skipped, kept = (read_data(path, answer.reading) for answer in caught.value.answers)
    assert (means(skipped), skipped.left_out) == ({"a": 1, "b": 3}, ("1 hidden row",))
    assert means(kept) == {"a": 5, "b": 3}


def test_a_huge_duration_is_refused_with_its_cause(workbook):
    def spoil(book, sheet):
        sheet.write("B2", 1e15, book.add_format({"num_format": "[h]:mm"}))

    with pytest.raises(InputError, match="formatted as a time"):
        read_data(workbook({"Log": LOG}, spoil))


def test_a_workbooks_error_is_left_out_and_is_no_blank(workbook):
    path = workbook(
        {"Log": LOG}, lambda _, sheet: sheet.write_formula("B3", "=1/0", None, "#DIV/0!")
    )
    table = read_data(path, Reading(blanks="zero"))
    assert (means(table), table.left_out) == ({"a": 1, "b": 3}, ("1 row with no payout",))


NAMES = [
    ("cp1250", "Żółty przycisk", "Błękitny nagłówek"),
    ("cp1250", "Červené tlačítko", "Příliš žlutá stránka"),
    ("cp1251", "Красная кнопка", "Зелёный заголовок"),
    ("cp1253", "Κόκκινο κουμπί", "Πράσινος τίτλος"),
    ("cp1254", "Kırmızı düğme", "Yeşil başlık"),  # noqa: RUF001
    ("gbk", "红色按钮", "绿色的标题"),
    ("cp949", "빨간 버튼", "초록색 제목"),
    ("cp932", "赤いボタン", "緑の見出し"),
    ("utf-16-le", "Müsli", "thé"),
    ("utf-16-be", "Müsli", "thé"),
    ("cp1252", "Niño", "B"),
    ("cp1252", "£5 off", "£10 off"),
    ("cp1252", "Größe", "Würze"),
    ("cp1252", "Crème brûlée", "Smørrebrød"),
]


@pytest.mark.parametrize(("encoding", "first", "second"), NAMES, ids=range(len(NAMES)))
def test_names_survive_their_encoding(read, encoding, first, second):
    table = read(f"ad,shown,clicks / {first},10,1 / {second},10,2", encoding=encoding)
    assert table.names == (first, second)
    assert "Read as" in table.summary


def test_a_chosen_encoding_is_obeyed(read):
    text = "ad,shown,clicks / ě,10,1 / ø,10,2"
    assert read(
        text.replace("ø", "ř"), Reading(encoding="Windows-1250"), encoding="cp1250"
    ).names == ("ě", "ř")
    assert read(text, Reading(encoding="utf8"), encoding="utf-8-sig").names == ("ě", "ø")
    assert "Read as" not in read(text).summary + read("A,B / 1,0").summary


def test_the_name_of_the_only_sheet_or_of_the_file_may_say_what_is_measured(workbook, tmp_path):
    (tmp_path / "latency.csv").write_text("A,B\n20,30\n25,35\n22,21", "utf-8")
    deaths = workbook({"Deaths": [["A", "B"], [0, 1], [1, 1], [0, 0]]})
    for path, subject in ((deaths, "Deaths"), (tmp_path / "latency.csv", "latency")):
        with pytest.raises(AmbiguousData, match=f"measure “{subject}”. Which is better"):
            read_data(path)
