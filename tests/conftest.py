import os
import shutil

import pytest
from hypothesis import settings

# Whether a progress bar appears depends on the machine, and nbval compares every output.
os.environ["TQDM_DISABLE"] = "1"
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        if missing := [program for program in marker.args if not shutil.which(program)]:
            reason = f"needs {', '.join(missing)} on PATH"
            if os.environ.get("CI"):
                pytest.fail(reason)
            pytest.skip(reason)


@pytest.fixture(scope="module")
def page():
    """A Chromium page, 1280 pixels wide. Tests that use it are marked `needs("chromium")`."""
    from tools.browser import open_page

    with open_page() as page:
        yield page


@pytest.fixture(scope="module")
def jupyterlab(page):
    """Real JupyterLab in that page."""
    from tools.browser import open_jupyterlab

    with open_jupyterlab(page) as lab:
        yield lab


@pytest.fixture
def show(page, tmp_path):
    """Opens a widget's offline export, which is much quicker than JupyterLab. Returns the page."""

    def show(widget):
        widget.export(tmp_path / "widget.html")
        page.goto((tmp_path / "widget.html").as_uri())
        page.wait_for_selector(".lab")
        return page

    return show
