"""TeX as the tree that the typesetter draws. latex2mathml converts it, and its slips are mended."""

import re
from html import unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import SYMBOLS

# Other spellings, and what the converter lacks or gets wrong.
_RESPELLED = {
    r"\\arg\s*(?:\\[,;! ]\s*)?\\(max|min)(?![a-zA-Z])": r"\\arg\1",
    r"\\arg(?![a-zA-Z])": r"\\operatorname{arg}",
    r"\\math(?:ds|bbm)(?![a-zA-Z])": r"\\mathbb",
    r"(\\math[a-z]+)\{": r"\1 {",
    r"(\\[dt]?binom)\s*(\d)": r"\1{\2}",
    r"\\not\s*=": r"\\ne ",
    r"\\not\s*\\in\b": r"\\notin ",
    r"(\w)\u0302": r"\\hat{\1}",
    r"(\w)\u0303": r"\\tilde{\1}",
    r"(\w)[\u0304\u0305]": r"\\bar{\1}",
    r"\\colon\b": ":",
    r":=|\\coloneqq\b": "≔",
    r"(?<!\\)%": r"\\%",
    r"(?<=\\\\)\[[\d.]+\w\w\]|\\label\{[^{}]*\}|\\(?:nonumber|notag)\b": "",
    r"\\(?:begin|end)\{equation\*?\}": "",
    r"(\\begin|\\end)\s*\{(?:align|aligned|split)\}": r"\1{align*}",
    r"(\\begin|\\end)\s*\{gather(?:ed|\*)?\}": r"\1{matrix}",
    r"(\\begin|\\end)\s*\{dcases\}": r"\1{cases}",
    # The converter would take 2ex for a length.
    r"(\\(?:text[a-z]*|mbox|hspace|operatorname\*?)\s*\{[^{}]*\})|(\d\s*[a-z])(?=[a-z])": r"\1\2 ",
}
_WORDS = re.compile(r"\\(text[a-z]*|mbox|operatorname\*?)\s*\{([^{}]*)\}")
_FUNCTIONS_WITH_LIMITS = ("lim", "sup", "inf", "max", "min")
_UNDER = {"msub": "munder", "msup": "mover", "msubsup": "munderover"}
_NARROW_ACCENTS = {"^": "ˆ", "~": "\u02dc", "¯": "¯", "→": "\u20d7"}
_WIDE_ACCENTS = {"^": "\u0302", "~": "\u0303"}
_SIGNS = {"-": "−", "*": "\u2217", "~": "\u223c"}
# The typesetter would leave the Greek variants upright, and these alphabets plain.
_SIGNS |= {sign: chr(0x1D716 + n) for n, sign in enumerate("\u03f5ϑϰϕ\u03f1ϖ")}
_ALPHABETS = {"double-struck": "bb", "bold": "bf", "sans-serif": "sf", "monospace": "tt"}
_BINARY = "×∧\u2228⊗⊕∘÷"
# The typesetter gives these none of the room that a relation has.
RELATIONS = "\u223c\u2223≲≳⪯⪰≺≻≼≽≪≫≍≔⟹⟺⟸⟶⟵⟷⟼↦∝≜⩽⩾≃↑↓⟂:"


def respelled(tex: str) -> str:
    for pattern, spelling in _RESPELLED.items():
        tex = re.sub(pattern, spelling, tex)
    return _WORDS.sub(_words, tex)


def mathml(tex: str) -> Element:
    tree = convert_to_element(respelled(tex), display="block")
    del tree.attrib["xmlns"]
    _mend(tree)
    return tree


def _words(found: re.Match[str]) -> str:
    command, words = found[1], re.sub(r"\\[,;: ]|~", " ", found[2])
    if command.startswith("operatorname"):
        plain = re.fullmatch("[a-zA-Z ]+", words)
        return rf"\{command}{{{words}}}" if plain else rf"\text{{{words}}}"
    parts = re.split(r"(?<!\\)\$(.*?)\$", words)
    parts[::2] = [rf"\{command}{{{part}}}" if part else "" for part in parts[::2]]
    return parts[0] if len(parts) == 1 else f"{{{' '.join(parts)}}}"


def _mend(node: Element) -> None:
    for place, child in enumerate(node):
        _mend(child)
        # Each row within a row doubles the typesetter's work.
        if child.tag == "mrow" and len(child) == 1 and not child.attrib and child[0].tag != "mo":
            node[place] = child[0]
        if place and child.text == "−" and node[place - 1].text in tuple("([{,=<>≤≥"):
            _space(child, 0)  # A sign, not a subtraction.
        if child.tag in ("mover", "munder") and len(child) and _is_relation(child[0]):
            room = Element("mspace", width="0.278em")
            node[place] = Element("mrow")
            node[place].extend([room, child, room])
    text = node.text or ""
    if node.tag == "mtext":
        node.text = re.sub(r"\\([%&#_$])", r"\1", unescape(text)).replace("-", "\u2010")
    elif text:
        text = chr(int(SYMBOLS[text], 16)) if text[0] == "\\" and text in SYMBOLS else text
        node.text = _SIGNS.get(unescape(text), unescape(text))
        if alphabet := _ALPHABETS.get(node.get("mathvariant", "")):
            codes = ((SYMBOLS.get(rf"\math{alphabet}{{{c}}}"), c) for c in node.text)
            node.text = "".join(chr(int(code, 16)) if code else c for code, c in codes)
        if node.text in RELATIONS and not node.get("fence"):
            _space(node, 0.278)
        elif node.text in _BINARY:
            _space(node, 0.222)
        elif node.text in "∀∃!⟨⟩⌊⌋⌈⌉‖|/" and not {"fence", "minsize"} & set(node.attrib):
            _space(node, 0)
        elif node.tag == "mo" and (len(node.text) > 1 or node.text in "∑∏"):
            _space(node, 0.167)
    elif node.tag == "mstyle" or (node.tag in ("mo", "mi") and len(node)):
        node.tag = "mrow"
    elif node.tag in ("mrow", "mtd") and not len(node):
        node.append(Element("mspace", width="0em"))
    elif node.tag == "mtable" and node.get("displaystyle"):
        node.attrib |= {"columnspacing": "0em 1em", "rowspacing": "0.5em"}
    elif node.tag == "mtable":
        node.attrib.setdefault("columnspacing", "1em")
    elif node.tag in _UNDER and len(node) and _takes_limits(node[0]):
        node.tag = _UNDER[node.tag]  # Or a wide limit would run into its neighbours.
    elif node.tag == "mover" and len(node) == 2 and node[1].tag == "mo":
        _mend_accent(node, node[1])


def _space(sign: Element, ems: float) -> None:
    sign.tag = "mo"
    sign.attrib |= {"lspace": f"{ems}em", "rspace": f"{ems}em", "stretchy": "false"}


def _is_relation(base: Element) -> bool:
    return "".join(base.itertext()) in tuple(f"=<>≤≥≈→{RELATIONS}")


def _takes_limits(base: Element) -> bool:
    named = base.text in _FUNCTIONS_WITH_LIMITS or "movablelimits" in base.attrib
    return base.tag == "mo" and (named or base.text in tuple("\u22c3⋂⨂⨁\u22c1⋀"))


def _mend_accent(node: Element, accent: Element) -> None:
    sign = accent.text or ""
    is_wide = not node.get("accent") and not accent.get("stretchy")
    if sign in _NARROW_ACCENTS and (not is_wide or len(node[0].text or "") == 1):
        accent.tag, accent.text = "mtext", _NARROW_ACCENTS[sign]
        node.set("accent", "true")
    elif sign in _WIDE_ACCENTS:
        accent.text = _WIDE_ACCENTS[sign]
        accent.attrib |= {"lspace": "0em", "rspace": "0em"}
        node.set("accent", "true")
