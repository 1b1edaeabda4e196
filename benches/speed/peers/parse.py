"""usage: parse.py PARSER FILE

Prints the seconds that a C parser takes to turn the file into Python values, with no meaning
given to them, and then the number of solves among those. Prints nothing if it is not installed.
"""

import csv
import gc
import json
import sys
import time
from xml.etree import ElementTree


def page(file):
    return [cell.text() for cell in LexborHTMLParser(file.read()).css("td")]


def is_solve_on_page(cell):
    return cell[:1].isdigit() and cell.endswith(("try", "tries"))


def solves_in_json(value):
    """Counts the values that mark a solve in any of the formats."""
    if isinstance(value, list):
        return sum(map(solves_in_json, value))
    if not isinstance(value, dict):
        return 0
    is_solve = (
        value.get("solved") is True
        or value.get("verdict") == "OK"
        or value.get("judgement_type_id") == "AC"
        or "bestSubmissionTimeSeconds" in value
    )
    return is_solve + sum(map(solves_in_json, value.values()))


PARSERS = {
    "selectolax": (page, lambda cells: sum(map(is_solve_on_page, cells))),
    "Python csv": (
        lambda file: list(csv.reader(file)),
        lambda rows: sum("/" in cell and "/--" not in cell for row in rows for cell in row),
    ),
    "Python json": (json.load, solves_in_json),
    "Python json, by line": (lambda file: [json.loads(line) for line in file], solves_in_json),
    "Python expat": (
        ElementTree.parse,
        lambda tree: sum(result.text == "AC" for result in tree.iter("result")),
    ),
}

name, path = sys.argv[1:]
if name == "selectolax":
    try:
        from selectolax.lexbor import LexborHTMLParser
    except ImportError:
        sys.exit()
parse, count_solves = PARSERS[name]
gc.disable()
began = time.perf_counter()
with open(path, encoding="utf-8") as source:
    parsed = parse(source)
print(time.perf_counter() - began, count_solves(parsed))
