"""What a worker is given to load."""

from dataclasses import dataclass, field

from autograder.sandbox import USUAL_PACKAGES
from autograder.source.reading import Reading


@dataclass(frozen=True)
class Work:
    #: The lab's name, which is also the module's.
    name: str
    source: str
    #: Each with the names of its parameters.
    tasks: dict[str, list[str]]
    helpers: dict[str, str] = field(default_factory=dict)
    packages: list[str] = field(default_factory=lambda: list(USUAL_PACKAGES))
    #: For a task, the dotted names that would do its work.
    libraries: dict[str, list[str]] = field(default_factory=dict)
    reading: Reading = field(default_factory=Reading)
    #: Whether its files may be put in the scratch folder, which a lender shares with a student.
    on_disk: bool = True
