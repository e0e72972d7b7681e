"""Files of broken inputs. Each case is `=== name`, the input, `-->`, and the message it gives."""

import re

import pytest


def error_cases(path):
    cases = re.findall(r"^=== (.*)\n((?s:.*?))\n-->\n((?s:.*?))\n$", path.read_text(), re.M)
    assert len(cases) == path.read_text().count("\n-->\n")
    return [pytest.param(text, message, id=name) for name, text, message in cases]
