"""How each course site names the student in the files and folders of its download."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate

import msgspec

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.hand_ins import HandedInFile, Role
from bandit_engine.files.documents import read_bounded

MOODLE, CANVAS, BLACKBOARD = "Moodle", "Canvas", "Blackboard"
BRIGHTSPACE, GRADESCOPE = "Brightspace", "Gradescope"
GRADESCOPE_LIST = "submission_metadata.yml"
SITES_OWN_FILES = {"index.html", GRADESCOPE_LIST}

_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z]+)(?:_(?P<file>.*))?"
)
_CANVAS = re.compile(
    r"(?P<name>.*?)(?P<late>(?:^|_)(?:LATE|late))?_(?P<id>[1-9]\d*|(?<=anon_)[^\W_]{5})_"
    r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?P<text>(?:text|link)\.html))"
)
_YEARS = range(2000, 2100)
_CANVAS_REPEAT = re.compile(r"(?<=.)-[1-9]\d?(?=\.\w+$)")
_OUTPUT = re.compile(r".*\.(png|jpe?g|svg|csv|txt|log|np[yz]|pkl)", re.IGNORECASE)
_MOST_FILES_OF_A_LONE_STUDENT = 4
_ATTEMPT = r"(?i:attempt|poging|versuch|intento?|tentativ[aeo]|deneme|[^\W_]*[^\x00-\x7f][^\W_]*)"
_BLACKBOARD = re.compile(
    rf"(?P<who>.+?_.+?)_{_ATTEMPT}_(?P<time>\d{{4}}(?:-\d\d){{5}})(?:_(?P<file>.+)|\.txt)"
)
_RECEIPT = re.compile(r"[^:\uff1a]*[:\uff1a]\s*(?P<name>.*?)\s*\((?P<user>[^()]+)\)\s*")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- "
    r"(?P<date>(?:(?! - ).)*?\d{4}(?:(?! - ).)*?)\s(?P<hour>\d\d?)[_:.h]?(?P<minute>\d\d)"
    r"(?:\s?(?P<half>[AaPp])\.?\s?[Mm]\.?)?(?: \(\d+\))?(?: - (?P<file>.+))?"
)
# As they begin in English, French, Spanish, Portuguese, Dutch and German.
_MONTHS = (
    *("jan|ene", "f[eé][bv]", "m[aä]r|mrt", "a[pvb]r", "ma[yi]|mei", "jun|juin"),
    *("jul|juil", "aug|ago|ao", "se[pt]", "o[cku]t", "nov", "d[eéi][cz]"),
)
_LARGEST_LIST, _DEEPEST_LIST = 100_000_000, 100


@dataclass(frozen=True)
class Label:
    """What a site says of one file or folder."""

    site: str
    name: str
    id: str
    file: str = ""  # The student's own name for it. Empty for a folder of the site's making.
    role: Role = Role.FILE
    order: tuple[int, ...] = ()  # A later upload's is greater.
    late: bool = False
    assignment: str = ""
    partners: tuple[str, ...] = ()


# A folder's files and subfolders by name, each with all of the files in it.
Listing = Mapping[str, list[HandedInFile]]


def site_labels(listing: Listing) -> dict[str, list[Label]]:
    """The labels of each name that a site has made. A group's work has one for each member."""
    labels: dict[str, list[Label]] = defaultdict(list)
    for site in _gradescope, _moodle, _blackboard, _brightspace, _canvas:
        rest = {entry: files for entry, files in listing.items() if entry not in labels}
        for entry, label in site(rest):
            labels[entry].append(label)
    return dict(labels)


def is_download(listing: Listing) -> bool:
    """Whether a folder is surely a site's, and not a student's with a lab_3_1_policy.py in it."""
    labels = [each[0] for each in site_labels(listing).values()]
    if any(label.site != CANVAS for label in labels):
        return True
    uploads = [label.order[0] for label in labels if len(label.id) > 1]
    has_long_ids = any(upload >= 100 and upload not in _YEARS for upload in uploads)
    return has_long_ids and len(labels) > len(listing) / 2


def _matches(pattern: re.Pattern[str], listing: Listing) -> list[re.Match[str]]:
    return list(filter(None, map(pattern.fullmatch, listing)))


def _moodle(listing: Listing) -> Iterator[tuple[str, Label]]:
    for found in _matches(_MOODLE, listing):
        role = Role.TEXT if found["plugin"] == "onlinetext" else Role.FILE
        yield found[0], Label(MOODLE, found["name"], found["id"] or "", found["file"] or "", role)


def _canvas(listing: Listing) -> Iterator[tuple[str, Label]]:
    """People name files in this way too, as in hw_1_1001_ann.py, so the folder must agree."""
    matches = _matches(_CANVAS, listing)
    names_of_id = Counter(id for id, _ in {found.group("id", "name") for found in matches})
    matches = [
        found
        for found in matches
        if names_of_id[found["id"]] == 1 and not _is_a_month(found["id"], found["upload"])
    ]
    names = {found["id" if found["name"].endswith("anon") else "name"] for found in matches}
    # A lone “student” with many files, or with a week's number for an id, is a whole class.
    is_a_class = len(matches) > _MOST_FILES_OF_A_LONE_STUDENT or all(
        len(found["id"]) == 1 for found in matches
    )
    if all(_OUTPUT.fullmatch(found[0]) for found in matches) or (len(names) == 1 and is_a_class):
        return
    for found in matches:
        file = found["text"] or _CANVAS_REPEAT.sub("", found["file"])
        role, order = Role.TEXT if found["text"] else Role.FILE, (int(found["upload"] or 0),)
        late = bool(found["late"]) or found["name"].startswith("LATE_")
        name = found["name"].removeprefix("LATE_")
        yield found[0], Label(CANVAS, name, found["id"], file, role, order, late)


def _is_a_month(year: str, month: str | None) -> bool:
    return year.isdecimal() and int(year) in _YEARS and 1 <= int(month or 0) <= 12


def _blackboard(listing: Listing) -> Iterator[tuple[str, Label]]:
    """The title and the user name may both hold underscores. The receipt says which is which."""
    matches = _matches(_BLACKBOARD, listing)
    titles = {who: _beginnings(who) for who in {found["who"] for found in matches}}
    uses = Counter(title for each in titles.values() for title in each)
    students = {}
    for who, possible in titles.items():
        user = who[len(max(possible, key=lambda title: (uses[title], len(title)))) + 1 :]
        students[who] = user, user
    for found in matches:
        receipt = None if found["file"] else _RECEIPT.fullmatch(_first_line(listing[found[0]][0]))
        if receipt and found["who"].endswith(f"_{receipt['user']}"):
            students[found["who"]] = receipt["name"], receipt["user"]
    for found in matches:
        name, user = students[found["who"]]
        file, role = (found["file"], Role.FILE) if found["file"] else ("receipt.txt", Role.RECEIPT)
        order, title = tuple(map(int, found["time"].split("-"))), found["who"].removesuffix(user)
        yield found[0], Label(BLACKBOARD, name, user, file, role, order, assignment=title)


def _beginnings(text: str) -> list[str]:
    return [text[:place] for place, letter in enumerate(text) if letter == "_"]


def _first_line(file: HandedInFile) -> str:
    with suppress(InputError):
        if not file.trouble:
            return read_bounded(file.path, 1_000).decode(errors="replace").partition("\n")[0]
    return ""


def _brightspace(listing: Listing) -> Iterator[tuple[str, Label]]:
    """Of the two numbers in front, the first is the student's and the second the assignment's."""
    for found in _matches(_BRIGHTSPACE, listing):
        hour = int(found["hour"])
        if found["half"]:
            hour = hour % 12 + 12 * (found["half"].lower() == "p")
        order = *_date(found["date"]), hour, int(found["minute"])
        file = found["file"] or ""
        yield found[0], Label(BRIGHTSPACE, found["name"], found["id"], file, order=order)


def _date(text: str) -> list[int]:
    """The year, the month and the day."""
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    for month, start in enumerate(_MONTHS, start=1):
        if re.search(rf"\b({start})", text, re.IGNORECASE):
            return [max(numbers), month, min(numbers)]
    return numbers if numbers[0] == max(numbers) else numbers[::-1]


class _Submitter(msgspec.Struct, rename=":{}".format):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Submission(msgspec.Struct, rename=":{}".format):
    submitters: list[_Submitter] | str = ""  # Empty text where nobody is named.
    created_at: str = ""


def _gradescope(listing: Listing) -> Iterator[tuple[str, Label]]:
    if GRADESCOPE_LIST not in listing:
        return
    for entry, submission in _submissions(listing[GRADESCOPE_LIST][0]).items():
        order = tuple(map(int, re.findall(r"\d{1,9}", submission.created_at)[:6]))
        group = [] if isinstance(submission.submitters, str) else submission.submitters
        for each in group if entry in listing else ():
            others = tuple(other.name for other in group if other is not each)
            id, file = each.sid or each.email or entry, entry if "." in entry else ""
            yield entry, Label(GRADESCOPE, each.name, id, file, order=order, partners=others)


def _submissions(file: HandedInFile) -> dict[str, _Submission]:
    """The submissions by folder. Empty if the list is damaged, so folders name the students."""
    import yaml

    with suppress(InputError, yaml.YAMLError, msgspec.ValidationError):
        text = b"" if file.trouble else read_bounded(file.path, _LARGEST_LIST)
        steps = (
            isinstance(event, yaml.CollectionStartEvent)
            - isinstance(event, yaml.CollectionEndEvent)
            for event in yaml.parse(text, yaml.CBaseLoader)
        )
        # The loader has no limit of its own, and would overflow the stack.
        if all(depth < _DEEPEST_LIST for depth in accumulate(steps)):
            # The base loader builds only text, lists and tables, so 007 stays as it is.
            return msgspec.convert(yaml.load(text, yaml.CBaseLoader), dict[str, _Submission])
    return {}
