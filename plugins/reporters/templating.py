"""The templates of the written reviews."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from claimcheck.review import TABLE_ROWS
from claimcheck.units.show import percent

from . import wording

if TYPE_CHECKING:
    import jinja2


@cache
def template(name: str, finalize: Callable[[object], object]) -> "jinja2.Template":
    """Every value passes through `finalize`. In a page it is then escaped."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        autoescape=jinja2.select_autoescape(["html.jinja"]),
        finalize=finalize,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(name, globals={"wording": wording, "percent": percent, "rows": TABLE_ROWS})
