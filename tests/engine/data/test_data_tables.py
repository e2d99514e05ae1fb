"""Tables as people have them. In the examples, ` / ` ends a row."""

import pickle
import zipfile

import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.data import AmbiguousData, Reading, grid, read_data
from bandit_engine.processes.tracking import CalledOff

ADS = "Ad 1\tAd 2 / 1\t0 / 0\t0 / 1\t1 / 0\t0"
AD_MEANS = {"Ad 1": 0.5, "Ad 2": 0.25}
AB = {"A": 0, "B": 0.5}
HEADLINES = {"A": 40 / 3756, "B": 24 / 3694}
DIETS = {"oats": 210, "rye": 305.5}
RETENTION = "id,group,day_1,day_7 / 11,old,TRUE,FALSE / 12,new,TRUE,TRUE / 15,old,FALSE,FALSE"


def means(table):
    return dict(zip(table.names, table.means, strict=True))


CLEAR = [
    (ADS, AD_MEANS),
    (ADS + " / 2\t1", AD_MEANS),
    (ADS + " /  / Source: our own logs", AD_MEANS),
    (ADS + " / Ad 1\tAd 2 / 1\t1", {"Ad 1": 0.6, "Ad 2": 0.4}),
    ("day,A,B / 1,0,1 / 2,0,0 / Total,0,1", AB),
    ("day,A,B / 1,0,1 / 2,0,0 / 3,0,1 / 4,0,0 / Sum,0,2 / Mean,0,0.5", AB),
    ("day,A,B / 1,0,1 / 2,0,0 / 3,0,1 / 4,0,0 / ,0,2", AB),
    (",A,B / 0,0,1 / 1,0,0 / 2,0,1 / 3,0,0", AB),
    (",A,B / 0,0,1 / 1,0,0", AB),
    ('"A" "B" / "1" 0 1 / "2" 0 0 / "3" 0 1 / "4" 0 0', AB),
    ("when,A,B,Total / 2024-01-01,0,1,1 / 2024-01-02,0,0,0", AB),
    ("A,B / 0,1 / 0,0 / 0, / 0", AB),
    ("A,B / 0,1 / NA,0 / 0,#N/A", AB),
    ("A,B / NA,NA / 0,1 / 0,0", AB),
    ("Our test /  / ,A,,B, / ,0,,1, / ,,,, / ,0,,0,", AB),
    ("A,B / g,g / 0,1 / 0,0", AB),
    ("A,a / 0,1 / 0,0", {"A": 0, "a (2)": 0.5}),
    ("1,0 / 0,0 / 1,1 / 0,0", {"Column 1": 0.5, "Column 2": 0.25}),
    ("1,5;2,5 / 2,5;0,5", {"Column 1": 2, "Column 2": 1.5}),
    ("control,treatment / 3,4 / 3,6 / 6,8", {"control": 4, "treatment": 6}),
    ("A,B / $1.50,($2) / $2.50,-$4", {"A": 2, "B": -3}),
    ("A;B / 10 %;2,5% / 30%;0", {"A": 0.2, "B": 0.0125}),
    ("A,B / 1.234,2.000 / 1.236,4.000", {"A": 1.235, "B": 3}),
    ("A;B / 1.234;2,5 / 1.236;3,5", {"A": 1235, "B": 3}),
    ("variant,clicked / B,1 / A,0 / B,0 / A,0", AB),
    ("clicked,variant / yes,B / No,A / no, b / NO,a ", AB),
    ("variant,success / B,success / A,failure / B,failure", AB),
    ("B,1 / A,0 / B,0 / A,0", AB),
    ("user_id,variant,city,clicked / 7,B,Rome,TRUE / 3,A,Oslo,FALSE / 9,B,Oslo,FALSE", AB),
    ("variant,clicked / B,1 / A,0 / B,0 / A,0 / A,null / ,1 / B,NA", AB),
    ("Exported by,Ann / Rows,4 /  / variant,clicked / B,1 / A,0 / B,0 / A,0", AB),
    ("arm,reward / 2,0 / 1,1 / 3,0 / 1,0", {"1": 0.5, "2": 0, "3": 0}),
    ("t,arm,reward / 1,10,0 / 2,2,1 / 3,2.0,0", {"2": 0.5, "10": 0}),
    ("item_id,click / 7,0 / 9,1 / 7,1 / 9,1", {"7": 0.5, "9": 1}),
    ("region,sales / NA,3 / EU,5 / NA,4", {"EU": 5, "NA": 3.5}),
    ("diet;grams / oats;210 / rye;305,5", DIETS),
    ("sep=; / diet;grams / oats;210 / rye;305,5", DIETS),
    ('diet,grams / oats,210 / rye,"305,5"', DIETS),
    ("diet;profit / oats;1 210,00 € / rye;3,50 €", {"oats": 1210, "rye": 3.5}),
    ("headline,shown,clicks / A,3756,40 / B,3694,24", HEADLINES),
    (
        "headline,clicks,shown,CTR / A,40,3756,1.06% / B,24,3694,0.65% / Total,64,7450,0.86%",
        HEADLINES,
    ),
    ("headline,shown,CTR / A,3756,1.06% / B,3694,0.65%", HEADLINES),
    ("arm,successes,failures / A,40,3716 / B,24,3670", HEADLINES),
    (",yes,no / A,40,3716 / B,24,3670", HEADLINES),
    (",A,B / shown,3756,3694 / clicks,40,24", HEADLINES),
    ("ad,clicked,count / A,yes,40 / A,no,3716 / B,yes,24 / B,no,3670", HEADLINES),
    ("arm,pulls,wins / 1,100,3 / 2,100,5 / 3,200,9", {"1": 0.03, "2": 0.05, "3": 0.045}),
    ("arm,n,wins / A,3756,40 / B,3694,24", HEADLINES),
    ('headline,shown,clicks / A,"3,756",40 / B,"3,694",24', HEADLINES),
    ("headline;shown;clicks / A;3.756;40 / B;3.694;24", HEADLINES),
    ("day,ad,views,clicks / 1,A,3000,30 / 1,B,3694,24 / 2,A,756,10", HEADLINES),
    ('ad,shown,clicks / "Yes; or, ""no""",10,1 / B; c,10,2', {'Yes; or, "no"': 0.1, "B; c": 0.2}),
    (f"ad,shown,clicks / {'z' * 100},10,1 / B,10,2", {"z" * 100: 0.1, "B": 0.2}),
]


@pytest.mark.parametrize(("end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
@pytest.mark.parametrize(("text", "expected"), CLEAR)
def test_a_clear_table_gives_its_means_in_order(read, text, expected, end, encoding):
    table = read(text, end=end, encoding=encoding)
    assert table.names == tuple(expected)
    assert means(table) == pytest.approx(expected)
    assert means(read(text, table.reading)) == means(table)


AMBIGUOUS = [
    (RETENTION, "--machine-column group --payout-column day_1", {"new": 1, "old": 0.5}),
    ("A,B / 2,3 / 4,7 / 6,10", "--totals skip", {"A": 3, "B": 5}),
    ("A,B / 2,3 / 4,7 / 6,10", "--totals keep", {"A": 4, "B": 20 / 3}),
    (ADS + " / 0.5\t0.25", "--totals skip", AD_MEANS),
    (ADS + " / 2\t1 / 0.5\t0.25", "--totals skip", AD_MEANS),
    ("arm,reward / 1,0 / 1,1 / 2,1", "--totals keep", {"1": 0.5, "2": 1}),
    ("dose,g / 0.5,3 / 1.5,4 / 0.5,5 / 1.5,6", "--machine-column dose", {"0.5": 4, "1.5": 5}),
    ("Day,Night / 3.5,4.5 / 2.5,6.5", "--layout columns", {"Day": 3, "Night": 5.5}),
    ("Nummer;A;B / 11;0;1 / 25;0;0 / 47;0;1 / 51;0;0", "--skip-column Nummer", AB),
    (ADS + " / 7\t3", "--totals skip", AD_MEANS),
    ("ad,shown,clicks / A,3756,40 / B,3694,24 / Both,7450,64", "--totals skip", HEADLINES),
    ("ad,shown,clicks / A,3756,40 / B,3694,24 / ,7450,64", "--totals skip", HEADLINES),
    ("A;B / 1,250;3 / 2,750;5", "--decimal-mark comma", {"A": 2, "B": 4}),
    ("A;B / 1,250;3 / 2,750;5", "--decimal-mark point", {"A": 2000, "B": 4}),
    ("1,2 / 0,1 / 0,0", "--first-row names", {"1": 0, "2": 0.5}),
    ("Titel,Aufrufe,Klicks / A,3756,40 / B,3694,24", "--trials-column Aufrufe", HEADLINES),
    ("A,3756,40 / B,3694,24", '--trials-column "Column 2"', HEADLINES),
    ("Hebel,Gewinn / 2,0 / 1,1 / 2,0 / 1,0", "Hebel --payout-column Gewinn", {"1": 0.5, "2": 0}),
    ("treated,survived / 1,1 / 0,0 / 1,0", "treated --payout-column survived", {"0": 0, "1": 0.5}),
    ("Runde,A,B / 1,0,1 / 2,0,0 / 3,0,1 / 4,0,0", "--skip-column Runde", AB),
    ("arm,1st,2nd,3rd,4th / A,0,0,0,0 / B,1,0,1,0", "--layout rows", AB),
    ("A,B / 1, / ,1 / 1, / 1,", "--blanks zero", {"A": 0.75, "B": 0.25}),
    ("diet,grams / oats,1 / ,2 / rye,3 / ,5", "--unnamed-rows above", {"oats": 1.5, "rye": 4}),
    ("A,B,sky / 0,1,rain / 0,0,sun", "--layout columns", AB),
    ("ad,visits,converted / A,3,0 / B,2,1 / B,5,0", "converted --layout pulls", AB),
]


@pytest.mark.parametrize(("text", "options", "expected"), AMBIGUOUS)
def test_an_ambiguous_table_is_asked_about(read, text, options, expected):
    with pytest.raises(AmbiguousData) as caught:
        read(text)
    doubt = pickle.loads(pickle.dumps(caught.value))
    assert str(doubt).startswith("data.csv: ")
    assert options in str(doubt)
    answer = next(a for a in doubt.answers if options in a.reading.options(Reading()))
    assert means(read(text, answer.reading)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("A,B", "no rows of data"),
        ("grams / 210 / 305", "one column"),
        ("grams / 210,5 / 305,5", "Row 2 has more cells"),
        ("diet,grams / oats,210 / rye,305,5", "Row 3 has more cells"),
        ("diet,grams / oats,about 210 / rye,305 / rye,300", "Row 2 has “about 210” under “grams”"),
        ("A,B / 1,2 / inf,3 / 4,4", "Row 3 has “inf”"),
        ("A,B / 1,2 / 1e300,3 / 4,4", "Row 3 has “1e300”"),
        ("A,B / $1,€2 / $3,€4", "one unit"),
        ("A,B / 5%,7 / 6%,8%", "among percentages"),
        ("diet,grams / oats,1 / ,2 / rye,3 / ,5", "Row 3 names no machine"),
        ("diet,grams / oats,1 / oats,2", "No column names two machines"),
        ("arm,grams / oats,1 / oats,2", "2 to 1,000 machines, not 1"),
        ('diet,grams / oats,1 / rye,2 / "rye,2 / oats,3', "Row 4 has a quotation mark"),
        ("diet,grams / oats,210 g / rye,305 g", "No column holds payouts"),
        ("ad,shown,clicks / A,10,40 / B,10,2", "Row 2 has “40”"),
        ("ad,shown,clicks / A,10.5,4 / B,10,2", "whole number"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(InputError, match=r"^data\.csv: ") as caught:
        read(text)
    assert cause in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_names_survive_each_encoding_in_which_excel_saves(read, encoding):
    table = read("diet\tprofit / Müsli\t3,50 € / thé\t4 €", end="\r\n", encoding=encoding)
    assert means(table) == {"Müsli": 3.5, "thé": 4}


def test_a_machine_without_counts_is_named_as_left_out(read):
    table = read("ad,shown,clicks / A,10,1 / B,,2 / C,30,5", Reading(blanks="skip"))
    assert "Left out: 1 row with no counts and all of “B”." in table.summary


def test_columns_are_chosen_in_any_letter_case(read):
    table = read(RETENTION, Reading("GROUP", "Day_7"))
    assert means(table) == {"new": 1, "old": 0}
    assert table.columns == ("id", "group", "day_1", "day_7")
    with pytest.raises(InputError, match="no column “arm”, only “id”, “group”"):
        read(RETENTION, Reading("arm", "day_7"))


def test_choosing_the_clicks_of_a_table_of_counts_still_reads_counts(read):
    text = "headline,shown,clicks,sales / A,3756,40,3 / B,3694,24,2"
    assert means(read(text, Reading("headline", "clicks"))) == HEADLINES


def test_payouts_keep_their_order_and_unit(read):
    table = read("diet,grams / rye,3 / oats,9 / rye,1 / rye,NA / rye,2")
    assert [each.tolist() for each in table.payouts] == [[9], [3, 1, 2]]
    assert (table.counts, table.unit) == ((1, 3), "grams")
    assert (table.binary, table.replayable) == (False, False)
    assert "payouts in “grams”. Left out: 1 row with no payout." in table.summary


def test_only_full_columns_can_be_replayed(read):
    assert read(ADS).replayable
    assert read(ADS).binary
    assert not read(ADS + " / 1\t").replayable


def test_counts_are_not_expanded(read):
    table = read("ad,shown,clicks / B,8000000000,2000000000 / A,10,1")
    assert (table.counts, table.means, table.payouts) == ((8 * 10**9, 10), (0.25, 0.1), None)


@pytest.mark.parametrize("mark", ".,")
def test_a_long_column_of_decimals_is_read_exactly(read, mark):
    rows = [f"{'AB'[n % 2]};{n / 1000:.3f}".replace(".", mark) for n in range(6000)]
    assert means(read(" / ".join(["ad;pay", *rows]))) == pytest.approx({"A": 2.999, "B": 3})


def test_too_many_rows_are_refused(read):
    with pytest.raises(InputError, match="at most 2,000,000 rows"):
        read("A,B" + "\n1,0" * 2_001_000)


def test_reading_can_be_called_off(read, monkeypatch):
    def call_off(amount):
        raise CalledOff

    monkeypatch.setattr(grid, "report", call_off)
    with pytest.raises(CalledOff):
        read(ADS)


def write_ods(path, sheets):
    def cell(value):
        if isinstance(value, str):
            kind = f'office:value-type="string"><text:p>{value}</text:p>'
        else:
            kind = f'office:value-type="float" office:value="{value}">'
        return f"<table:table-cell {kind}</table:table-cell>"

    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        + "</table:table>"
        for name, rows in sheets.items()
    )
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr("content.xml", f"<office:document-content>{tables}</office:document-content>")


def test_a_workbook_with_two_tables_asks_which(tmp_path):
    path = tmp_path / "book.ODS"
    may, june = [["A", "B"], [0, 1], [0, 0]], [["arm", "reward"], [1, 1.234], [2, 2.345]]
    write_ods(path, {"Notes": [["Hello"]], "May": may, "June": june})
    with pytest.raises(AmbiguousData) as caught:
        read_data(path)
    assert [answer.label for answer in caught.value.answers[:2]] == ["May", "June"]
    assert means(read_data(path, Reading(sheet="june"))) == {"1": 1.234, "2": 2.345}


@pytest.mark.parametrize(("name", "cause"), [("a.xlsx", "as a workbook"), ("a.csv", "UTF-8")])
def test_a_file_that_is_no_table_is_refused(tmp_path, name, cause):
    (tmp_path / name).write_bytes(b"\x89PNG\r\n\x1a\n\0\0\xff")
    with pytest.raises(InputError, match=cause):
        read_data(tmp_path / name)
