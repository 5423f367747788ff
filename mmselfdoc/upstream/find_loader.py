"""mmengine and mmcv look for compiled ops with `pkgutil.find_loader`, which Python 3.14 removed.

Can go when both use importlib.
"""

from importlib import import_module
from importlib.util import find_spec
from types import SimpleNamespace

_CALLERS = ("mmengine.utils.dl_utils.misc", "mmcv.utils.ext_loader")


def _find_loader(name: str) -> object:
    spec = find_spec(name)
    return spec and spec.loader


def apply() -> None:
    # Only in these two, which use nothing else of pkgutil. Other code sees Python as it is.
    for module in map(import_module, _CALLERS):
        if hasattr(module, "pkgutil"):
            vars(module)["pkgutil"] = SimpleNamespace(find_loader=_find_loader)
