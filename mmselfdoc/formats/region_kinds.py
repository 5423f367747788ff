"""Which of PAGE-XML's kinds of region a class is, going by its name."""

from mmselfdoc.formats.names import bare_name

_NAMES = {
    "Image": "image picture figure photo photograph illustration",
    "Graphic": "graphic logo stamp ornament decoration signature barcode",
    "LineDrawing": "linedrawing drawing",
    "Chart": "chart diagram",
    "Map": "map",
    "Table": "table",
    "Separator": "separator rule",
    "Maths": "maths math formula equation",
    "Chem": "chem",
    "Music": "music",
    "Advert": "advert advertisement",
    "Noise": "noise",
    "Unknown": "unknown",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}


def region_kind(label: str) -> str:
    """Any other class is Text, so that OCR does not pass over it."""
    name = bare_name(label).removesuffix("region")
    return _KINDS.get(name) or _KINDS.get(name.removesuffix("s"), "Text")
