import pytest
from playwright.sync_api import expect

from benchmarks.servers import chromium, serving

expect.set_options(timeout=120_000)


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def lab():
    with serving() as server:
        yield server.url


@pytest.fixture
def visit(browser, lab):
    """Open a page as a new user. Script errors and requests to other hosts fail the test."""
    faults, pages = [], []

    def opened(path="", base=lab, **options):
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 720}} | options)
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("request", lambda request: is_local(request.url) or faults.append(request.url))
        page.goto(f"{base}/{path}")
        pages.append(page)
        return page

    yield opened
    for page in pages:
        page.close()
    assert not faults


def is_local(url):
    return url.startswith(("http://localhost:", "blob:", "data:", "file:"))
