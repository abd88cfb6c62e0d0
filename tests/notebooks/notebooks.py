"""Releasing, editing and running notebooks, as a student would."""

import click
import nbformat
from click.testing import CliRunner
from nbclient import NotebookClient

from autograder.cli import main


def clusterlab(*arguments, code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def read(path):
    return nbformat.read(path, as_version=4)


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def cell(notebook, id):
    return next(each for each in notebook.cells if each.id == id)


def run(notebook, folder, **options):
    client = NotebookClient(notebook, resources={"metadata": {"path": str(folder)}}, **options)
    return client.execute()


def printed(cell):
    return click.unstyle("".join(output.get("text", "") for output in cell.outputs))


def shown(cell):
    return [kind for output in cell.outputs for kind in output.get("data", {})]
