"""`marl-lab new`: a learner to start from."""

import keyword
import re
import shlex
from pathlib import Path

from marl_core import Refusal
from marl_core.homework.contents import check_name
from marl_exhibits.assets import asset


def class_name(file: Path) -> str:
    words = re.findall(r"[A-Za-z0-9]+", file.stem)
    name = "".join(word[0].upper() + word[1:] for word in words) or "Learner"
    is_free = name.isidentifier() and not keyword.iskeyword(name) and name != "Learner"
    return name if is_free else f"My{name}"


def new(file: Path) -> None:
    file = file if file.suffix else file.with_name(f"{file.name or 'mine'}.py")
    check_name(file)
    source = asset("templates/learner.py").replace("CLASS", class_name(file))
    try:
        with file.open("x", encoding="utf-8") as opened:
            opened.write(source)
    except FileExistsError:
        raise Refusal(f"{file} exists already, and was left as it is") from None
    except OSError as error:
        raise Refusal(f"{file} cannot be written: {error.strerror}") from None
    quoted = shlex.quote(str(file))
    print(f"Wrote {file}, with the learner {class_name(file)}. Next:")
    print(f"  marl-lab check {quoted}\n  marl-lab --load {quoted}")
