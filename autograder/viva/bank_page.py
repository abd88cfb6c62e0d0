"""The whole bank as one page."""

from dataclasses import replace

from autograder.course.course import Lab
from autograder.reports.pages import render
from autograder.viva.bank import Bank
from autograder.viva.computed import LEVELS
from autograder.viva.items import Item, Shown, computed_item, key_of, spoken_item


def bank_page(lab: Lab, bank: Bank) -> str:
    sections = {
        level.capitalize(): [spoken_item(q) for q in bank.questions if q.level == level]
        for level in LEVELS
    }
    sections["Computed: one instance of each"] = [
        replace(computed_item(kind, kind.instance("bank")), tag=kind.level)
        for kind in bank.computed
    ]
    sections["On a line of the student's own code"] = [
        Item(q.id, q.task, "own code", Shown(q.ask.replace("{line}", "N")), key_of(q))
        for q in bank.code
    ]
    return render("viva/bank.html", scheme=lab.scheme, sections=sections)
