import os
import shutil

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        if missing := [program for program in marker.args if not shutil.which(program)]:
            reason = f"needs {', '.join(missing)} on PATH"
            if os.environ.get("CI"):
                pytest.fail(reason)
            pytest.skip(reason)
