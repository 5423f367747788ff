"""Label files to JSON values, XML trees and text, within the limits. Failures are ValueErrors."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from lxml import etree

from mmselfdoc.core import limits
from mmselfdoc.formats.columns import UNSTATED

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_CHUNK = 2**24


def parse_json(path: Path, object_hook: Callable[[dict[str, Any]], Any] | None = None) -> Any:
    try:
        # No name is given to the bytes, so they are freed once they are decoded.
        return json.loads(
            _not_too_deep(_read(path, limits.MAX_LABEL_FILE_BYTES)), object_hook=object_hook
        )
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON: {error}") from None
    except UnicodeDecodeError as error:
        raise _not_utf8(error) from None
    except RecursionError:
        raise too_deep() from None
    except MemoryError:
        raise ValueError("there is not enough memory to read it") from None


def parse_xml(path: Path) -> etree._Element:
    """The root element. Nothing outside the file is loaded."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(_read(path, limits.MAX_PAGE_LABEL_BYTES).lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in error.msg:
            raise too_deep() from None
        raise ValueError(f"not valid XML: {error.msg}") from None
    # In attributes, libxml2 would expand an entity when the value is read.
    doctype = root.getroottree().docinfo.internalDTD
    undeclared = parser.error_log.filter_types([etree.ErrorTypes.WAR_UNDECLARED_ENTITY])
    if undeclared or (doctype is not None and doctype.entities()):
        raise ValueError("it uses XML entities, which are never expanded: write their text out")
    if root.xpath("boolean(" + "/*" * (limits.MAX_LABEL_NESTING + 1) + ")"):
        raise too_deep()
    return root


def read_text(path: Path) -> str:
    try:
        return _read(path, limits.MAX_PAGE_LABEL_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise _not_utf8(error) from None


def number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        raise ValueError(f"{value!r} is not a number such as 12.5") from None


def stated_size(width: Any, height: Any) -> tuple[int, int]:
    """Tools that do not know a page's size leave it out or write 0."""
    size = round(number(width or 0)), round(number(height or 0))
    return size if min(size) > 0 else UNSTATED


def too_deep() -> ValueError:
    return ValueError(f"it is nested deeper than the limit of {limits.MAX_LABEL_NESTING} levels")


def _not_utf8(error: UnicodeDecodeError) -> ValueError:
    line = error.object.count(b"\n", 0, error.start) + 1
    return ValueError(f"line {line} is not UTF-8 text: save the file as UTF-8")


def _read(path: Path, limit: int) -> bytes:
    size = path.stat().st_size
    if size > limit:
        raise ValueError(f"its {size:,} bytes are past the limit of {limit:,}")
    return path.read_bytes()


def _not_too_deep(data: bytes) -> bytes:
    unescaped = re.sub(rb'\\\0?["\\]', b"", data) if b"\\" in data else data
    depth, quotes = 0, 0
    for start in range(0, len(unescaped), _CHUNK):
        marks = unescaped[start : start + _CHUNK].translate(None, _NOT_STRUCTURE)
        pieces = np.frombuffer(marks, np.uint8)
        is_quote = pieces == ord('"')
        in_string = (np.cumsum(is_quote, dtype=np.uint8) + quotes % 2) % 2 == 1
        opens = np.isin(pieces[~(in_string | is_quote)], list(b"[{"))
        depths = depth + np.cumsum(opens.astype(np.int8) * 2 - 1, dtype=np.int32)
        if depths.max(initial=0) > limits.MAX_LABEL_NESTING:
            raise too_deep()
        depth = int(depths[-1]) if len(depths) else depth
        quotes += int(is_quote.sum())
    return data
