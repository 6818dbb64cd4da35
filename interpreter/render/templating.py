"""The templates' environment. Whatever is not a template's own markup or an asset is escaped."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ruleplay.diagnostics.report import printable
from ruleplay.diagnostics.words import Phrase, say

_NOT_IN_XML = {0xFFFE: "\\ufffe", 0xFFFF: "\\uffff"}


@cache
def asset(name: str, folder: str = "assets") -> Markup:
    """A style sheet or a script, to put into a page as it is."""
    return Markup(files("ruleplay.render").joinpath(folder, name).read_text(encoding="utf-8"))


def _visible(value: object) -> object:
    """Control characters would break an SVG file, or turn the text around them backwards."""
    if type(value) is str or isinstance(value, Phrase):
        return printable(str(value)).translate(_NOT_IN_XML)
    return value


@cache
def environment() -> Environment:
    """With escaping on."""
    found = Environment(
        loader=PackageLoader("ruleplay.render"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    found.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    found.globals.update(asset=asset, say=say)
    return found


def render(template: str, **context: object) -> str:
    """A whole file."""
    return environment().get_template(template).render(context)


def fragment(template: str, macro: str, *arguments: object) -> Markup:
    """What one macro of a template gives."""
    return Markup(getattr(environment().get_template(template).module, macro)(*arguments))
