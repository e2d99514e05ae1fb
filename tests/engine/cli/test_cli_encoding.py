import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("words", "stream", "text"),
    [(["--list"], "stdout", "ε"), (["--means", "ε", "1"], "stderr", "“ε”")],
)
def test_piped_text_is_utf_8_whatever_the_code_page(words, stream, text):
    line = [sys.executable, "-m", "bandit_engine", *words]
    done = subprocess.run(
        line, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert text in getattr(done, stream).decode("utf-8")
