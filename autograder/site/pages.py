"""All the files of a site. They are made from releases alone, so none can hold a secret."""

import hashlib
import inspect
import json
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from autograder.authoring.engine_copy import engine_files
from autograder.authoring.handout_page import HANDOUT_PAGE, handout_body
from autograder.authoring.release import by_name, files_under
from autograder.course.course import Lab
from autograder.errors import UserError
from autograder.files import decode_text, zipped
from autograder.reports.pages import render
from autograder.sandbox import USUAL_PACKAGES
from autograder.site.browser.playground import playgrounds_in
from autograder.site.pins import Pin
from autograder.site.runtime import module_path, runtime_files
from autograder.student.practice import PRACTICE_FILE

STATIC = Path(__file__).with_name("static")
ENTRY = b"import autograder.site.browser.start_up"
EXPERIMENT = Path("experiment.py")


@dataclass(frozen=True)
class SharedFolders:
    """Those that all labs use. Their names change with their content, to defeat caches."""

    app: str
    runtime: str
    #: The editor's modules, by the names under which they import one another.
    modules: dict[str, str]


def require_runnable(lab: Lab) -> None:
    if others := [package for package in lab.packages if package not in USUAL_PACKAGES]:
        raise UserError(
            f"The lab {lab.name} allows {others[0]}, but a site has only numpy and pandas. "
            "Name the other labs, and hand this one out with `release`."
        )


def site_files(
    releases: list[tuple[Lab, dict[Path, bytes]]], archives: dict[Pin, bytes]
) -> dict[str, bytes]:
    app = {path.as_posix(): file.read_bytes() for path, file in files_under(STATIC)}
    runtime = runtime_files(archives)
    runtime_folder = f"runtime-{_digest(*runtime.values())}"
    modules = {
        pin.npm.rpartition("@")[0]: f"../{runtime_folder}/{module_path(pin)}"
        for pin in archives
        if pin.module
    }
    shared = SharedFolders(f"app-{_digest(*app.values())}", runtime_folder, modules)
    folders = {shared.app: app, shared.runtime: runtime}
    folders |= {lab.name: _lab_files(lab, release, shared) for lab, release in releases}
    return {
        **{f"{at}/{name}": data for at, files in folders.items() for name, data in files.items()},
        "index.html": render("site/index.html", labs=[lab for lab, _ in releases]).encode(),
        # GitHub Pages would otherwise take the site for a source to build from.
        ".nojekyll": b"",
    }


def _lab_files(lab: Lab, release: dict[Path, bytes], shared: SharedFolders) -> dict[str, bytes]:
    scripts = [content for path, content in release.items() if path.suffix == ".py"]
    bundle = zipped(by_name(release | engine_files([ENTRY, *scripts], also=("site",))))
    settings = {
        "file": f"{lab.name}.py",
        "stub": decode_text(release[Path(f"{lab.name}.py")]),
        "experiment": decode_text(release[EXPERIMENT]) if EXPERIMENT in release else None,
        "runtime": f"../{shared.runtime}/",
        "lab": f"lab.zip?{_digest(bundle)}",
    }
    descriptions = (inspect.getdoc(p) or p.__name__ for p in playgrounds_in(lab.public_dir))
    page = render(
        "site/lab.html",
        lab=lab,
        shared=shared,
        settings=settings,
        import_map=Markup(json.dumps({"imports": shared.modules})),
        handout=handout_body(release),
        playgrounds=[text.partition("\n")[::2] for text in descriptions],
        topics=sorted({card["topic"] for card in json.loads(release[PRACTICE_FILE])["cards"]}),
    )
    return {"index.html": page.encode(), "lab.zip": bundle, "handout.html": release[HANDOUT_PAGE]}


def _digest(*contents: bytes) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:10]
