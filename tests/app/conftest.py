import sys

import pytest

from marl_ui.jobs import board, following


@pytest.fixture(autouse=True, scope="session")
def board_at_full_priority():
    """Jobs give way to every other process, so on a busy machine a test would wait for minutes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(board, "_give_way", lambda: None)
        patch.setattr(following, "BOARD", own := board.Board())
        yield
    own.close()


@pytest.fixture(autouse=True)
def restored_main(monkeypatch):
    """AppTest leaves its script as `__main__`, which a later test's worker processes would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
