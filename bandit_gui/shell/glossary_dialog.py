"""The whole glossary, with the terms of the screen in front at its top."""

from PySide6.QtWidgets import QLineEdit, QTextBrowser, QWidget

from bandit_gui.shell.help_in_place import terms_on
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.glossary import as_html, meanings


class GlossaryDialog(Dialog):
    """The glossary, with a search field."""

    def __init__(self, window: QWidget) -> None:
        self._here = terms_on(window)
        super().__init__(window, "Glossary")
        self.search = QLineEdit(placeholderText="Find a word or a symbol")
        self.search.setAccessibleName("Find")
        self.search.textChanged.connect(self._show)
        self.text = QTextBrowser()
        self.text.setAccessibleName("Terms")
        self.set_body(self.search, self.text)
        self.fit(640, 560)
        self.search.setFocus()
        self._show("")

    def _show(self, typed: str) -> None:
        known, wanted = meanings(), typed.strip().casefold()
        terms = sorted(known, key=lambda term: (wanted not in term.casefold(), term.casefold()))
        found = [term for term in terms if wanted in f"{term} {known[term]}".casefold()]
        parts = {"On this screen": self._here, "All terms": terms}
        if wanted:
            parts = {"Found" if found else "Nothing was found": found}
        page = ""
        for title, listed in parts.items():
            page += f"<h3>{title}</h3>" if listed or wanted else ""
            page += "".join(map(as_html, listed))
        self.text.setHtml(page)
