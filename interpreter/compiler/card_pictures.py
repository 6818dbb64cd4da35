"""Opens the pictures that a card table names, and makes each as small as a card needs it."""

import hashlib
import io
import os
import time
import warnings
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import Findings, RuleplayError, error
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.model.types import Artwork, PictureCell
from ruleplay.sources.loader import DISK

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_SIDE = 700
"""Pixels: 300 to the inch across a card."""
_SVG_ALONE = b"""#set page(width: auto, height: auto, margin: 0pt)
#context {
  let art = image.with(bytes(sys.inputs.svg), format: "svg")
  let (width, height) = measure(art())
  if width > height { art(width: 1in) } else { art(height: 1in) }
}"""


def read_pictures(cells: Iterable[PictureCell]) -> dict[PictureCell, Artwork]:
    """Raises one error with all the rows whose picture cannot be printed."""
    findings, by_path, pictures = Findings(), dict[Path, Artwork](), {}
    for cell in cells:
        with findings.gathering():
            path = _path_of(cell)
            pictures[cell] = by_path[path] = by_path.get(path) or _shrunk(cell, path)
    findings.raise_errors()
    return pictures


def _refusal(why: str, cell: PictureCell, **facts: object) -> RuleplayError:
    return error(f"bad-picture.{why}", cell.span, "", place=cell.place, file=cell.file, **facts)


def _path_of(cell: PictureCell) -> Path:
    table, rules = ((one.path or Path()).parent for one in (cell.span.source, cell.within))
    typed = Path(cell.file.replace("\\", "/"))
    path = Path(DISK.identity(table / typed))
    if not path.is_relative_to(DISK.identity(rules)):
        raise _refusal("outside", cell)
    if not os.path.isfile(path):
        beside = path.parent.glob("*") if os.path.isdir(path.parent) else ()
        names = sorted((typed.parent / other.name).as_posix() for other in beside)
        raise _refusal("missing", cell, hint=suggestion(typed.as_posix(), names))
    if path.stat().st_size > limits.PICTURE_BYTES:
        raise _refusal("bytes", cell, limit=limits.PICTURE_BYTES)
    return path


def _shrunk(cell: PictureCell, path: Path) -> Artwork:
    try:
        with warnings.catch_warnings(action="ignore"):  # about sizes, and flaws in photos' notes
            file = _drawn(path) if path.suffix.lower() == ".svg" else path
            with Image.open(file, formats=_FORMATS) as image:
                if image.width * image.height > limits.PICTURE_PIXELS:
                    raise Image.DecompressionBombError
                return Artwork(hashlib.sha256(path.read_bytes()).hexdigest(), _on_white(image))
    except Image.DecompressionBombError:
        raise _refusal("pixels", cell, limit=limits.PICTURE_PIXELS) from None
    except (OSError, ValueError, SyntaxError, RuntimeError):  # the last is Typst's
        raise _refusal("unreadable", cell) from None


def _drawn(svg: Path) -> io.BytesIO:
    """In an empty folder, so that it can take in no other file."""
    import typst

    with TemporaryDirectory() as empty:
        inputs = {"svg": svg.read_text(encoding="utf-8-sig")}
        compiler = typst.Compiler(_SVG_ALONE, empty, ignore_system_fonts=True, sys_inputs=inputs)
        png = compiler.compile(format="png", ppi=_SIDE)
    assert isinstance(png, bytes)
    return io.BytesIO(png)


def _on_white(image: Image.Image) -> bytes:
    shrinking = max(1, max(image.size) / _SIDE)
    image.draft(None, (int(image.width / shrinking) or 1, int(image.height / shrinking) or 1))
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I;16"):  # Converting would cut these greys off, not scale them.
        image = image.point(lambda grey: grey / 256)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((_SIDE, _SIDE))
    paper, written = Image.new("RGB", image.size, "white"), io.BytesIO()
    paper.paste(image, mask=image if image.mode == "RGBA" else None)
    paper.save(written, "PDF", quality=90, creationDate=time.gmtime(0), modDate=time.gmtime(0))
    return written.getvalue()
