"""Joins the browser's standard library, a zip of sources, and so runs as Python starts.

zipimport compiles a module twice: to learn its path, and to run it. With this, once will do.
"""

import zipimport
from typing import Any

#: What `zipimport._get_module_code` gave: the code, whether it is a package, and its path.
COMPILED: dict[tuple[Any, str], tuple[Any, bool, str]] = {}
_compile = vars(zipimport)["_get_module_code"]


def _compile_once(importer: Any, name: str) -> tuple[Any, bool, str]:
    if (importer, name) not in COMPILED:
        COMPILED[importer, name] = _compile(importer, name)
    return COMPILED[importer, name]


if __name__ == "sitecustomize":
    vars(zipimport).update(_get_module_code=_compile_once)
