import json
import zipfile

import pytest

from bandit_engine.cli.main import main
from bandit_gui.shell.launch import read_request

QUICK = ["--rounds", "4", "--runs", "2", "--seed", "1", "--json"]
AMONG_OTHERS = "id,group,day_1,day_7 / 11,old,TRUE,FALSE / 12,new,TRUE,TRUE / 13,old,FALSE,FALSE"
COLUMNS = "Ad 1\tAd 2 / 1\t0 / 0\t0 / 1\t1 / 0\t0"
SIDEWAYS = "A,B / 3756,3694 / 40,24"
RATES = {"A": 40 / 3756, "B": 24 / 3694}


@pytest.fixture
def table(tmp_path):
    def write(text):
        (path := tmp_path / "data.csv").write_bytes(text.replace(" / ", "\r\n").encode())
        return str(path)

    return write


def report(capsys, *arguments):
    assert main(["--policy", "ucb", *QUICK, *arguments]) == 0
    return json.loads(capsys.readouterr().out)


def means(capsys, *arguments):
    return {each["name"]: each["mean"] for each in report(capsys, *arguments)["machines"]}


def refusal(capsys, command, *arguments):
    with pytest.raises(SystemExit) as caught:
        command(list(arguments))
    assert caught.value.code == 2
    return capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (COLUMNS, "", {"Ad 1": 0.5, "Ad 2": 0.25}),
        (COLUMNS, "--replay --batch 2", {"Ad 1": 0.5, "Ad 2": 0.25}),
        (f"{COLUMNS} / 2\t1", "", {"Ad 1": 0.5, "Ad 2": 0.25}),
        ("variant,clicked / B,1 / A,0 / B,0 / A,0", "", {"A": 0, "B": 0.5}),
        (AMONG_OTHERS, "--machine-column GROUP --payout-column day_1", {"new": 1, "old": 0.5}),
        ("arm,reward / 2,0 / 1,1 / 3,0 / 1,0", "", {"1": 0.5, "2": 0, "3": 0}),
        ("diet;grams / oats;210 / rye;305,5", "", {"oats": 210, "rye": 305.5}),
        ("headline,shown,clicks / A,3756,40 / B,3694,24", "", RATES),
        ("headline,shown,clicks / A,3.756E+03,40 / B,3.694E+03,24", "", RATES),
        ("headline;shown;clicks / A;3,756E+03;40 / B;3,694E+03;24", "", RATES),
        (SIDEWAYS, "--layout counts", RATES),
        ("A,B / 40,24 / 3756,3694", "--layout counts", RATES),
        (SIDEWAYS, "--layout columns", {"A": 1898, "B": 1859}),
        (f"{'x' * 100},B / 1,0 / 0,0", "", {"x" * 100: 0.5, "B": 0}),
    ],
)
def test_both_commands_read_a_table(capsys, table, text, options, expected):
    arguments = ["--data", table(text), *options.split()]
    assert means(capsys, *arguments) == pytest.approx(expected)
    world = read_request(arguments).game.setup.world
    assert dict(zip(world.names, world.fixed_means, strict=True)) == pytest.approx(expected)


@pytest.mark.parametrize("command", [main, read_request])
@pytest.mark.parametrize(
    ("text", "option"),
    [
        (AMONG_OTHERS, "--machine-column group --payout-column day_7"),
        (SIDEWAYS, "--layout counts"),
        ("headline,shown,clicks / A,3756, / B,3694,", "--payout-column shown"),
    ],
)
def test_an_ambiguous_table_names_its_file_and_options(capsys, table, command, text, option):
    message = refusal(capsys, command, "--policy", "ucb", "--data", table(text))
    assert "data.csv" in message and option in message


def test_an_excel_workbook_is_read(capsys, tmp_path):
    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    rows = [("headline", "shown", "clicks"), ("A", 3756, 40), ("B", 3694, 24)]
    cells = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="a" Type="{}" Target="{}"/></Relationships>'.format
    sheets = '<sheets><sheet name="Test" sheetId="1" r:id="a"/></sheets>'
    with zipfile.ZipFile(path := tmp_path / "book.xlsx", "w") as book:
        book.writestr("_rels/.rels", link(f"{kinds}/officeDocument", "xl/workbook.xml"))
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{kinds}">{sheets}</workbook>')
        book.writestr("xl/_rels/workbook.xml.rels", link(f"{kinds}/worksheet", "sheet.xml"))
        book.writestr("xl/sheet.xml", f"<worksheet><sheetData>{cells}</sheetData></worksheet>")
    assert means(capsys, "--data", str(path)) == pytest.approx(RATES)


@pytest.mark.parametrize("start", ["--means 0.9 0.8 0.7", "--experiment thompson-tutorial"])
def test_a_change_comes_in_its_round(capsys, start):
    # From round 1 on every machine is sure to pay, so nothing is lost.
    options = f"{start} --change 1 1 1 1 --batch 2".split()
    assert report(capsys, *options)["results"][0]["reward"] == 1


def test_drift_and_batch_reach_the_game():
    world = read_request(
        ["--means", "0.2", "0.4", "--drift", "0,01", "--batch", "5"]
    ).game.setup.world
    assert (world.drift, world.batch) == (0.01, 5)


@pytest.mark.parametrize("start", ["--means 0.9 0.8 0.7", "--experiment thompson-tutorial"])
@pytest.mark.parametrize(
    "options",
    [
        "--change 2",
        "--change 2 0.1 0.2",
        "--change 0 0.1 0.2 0.3",
        "--change 5 0.1 0.2 0.3",
        "--change 2 0.1 0.2 1.3",
        "--change x 0.1 0.2 0.3",
        "--change 2 0 0 0 --change 2 1 1 1",
        "--drift -0.1",
        "--drift nan",
        "--batch 0",
        "--batch 2.5",
        "--replay",
    ],
)
def test_a_bad_value_is_refused_with_its_option(capsys, start, options):
    message = refusal(capsys, main, "--policy", "ucb", *QUICK, *start.split(), *options.split())
    assert f"argument {options.split()[0]}:" in message
