"""A Calculator as one HTML file, which needs no other and is allowed no request."""

import html
import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from regdesk.document.calculator import Calculator, Input
from regdesk.files import replacing
from regdesk.resources import RESOURCES

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; form-action 'none'"


def write_calculator(calculator: Calculator, path: Path) -> None:
    with replacing(path) as stream:
        stream.write("\n".join(_lines(calculator)).encode())


def _lines(calculator: Calculator) -> Iterator[str]:
    title = html.escape(calculator.title)
    style, script = ((RESOURCES / "templates" / f"calculator.{e}").read_text("utf-8") for e in ("css", "js"))
    # With no "<", no name can end the script that it stands in.
    model = json.dumps(asdict(calculator), ensure_ascii=False).replace("<", "\\u003c")
    yield f'<!DOCTYPE html>\n<html lang="{calculator.language.replace("_", "-")}">'
    yield '<head><meta charset="utf-8">'
    yield f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{title}</title>\n<style>\n{style}</style></head>\n<body><h1>{title}</h1><main>"
    yield from ('<div id="inputs">', *map(_field, calculator.inputs), "</div>")
    yield '<output id="answer"></output></main><footer>'
    yield from (f"<p>{html.escape(note)}</p>" for note in calculator.notes)
    yield f'</footer>\n<script type="application/json" id="model">{model}</script>'
    yield f"<script>\n{script}</script></body></html>\n"


def _field(of: Input) -> str:
    if of.levels:
        options = "".join(
            f'<option value="{code!r}">{html.escape(text)}</option>' for text, code in of.levels
        )
        control = f'<select autocomplete="off"><option value=""></option>{options}</select>'
    else:
        control = f'<input type="number" step="any" autocomplete="off" placeholder="{html.escape(of.hint)}">'
    return f"<label><span>{html.escape(of.label)}</span>{control}</label>"
