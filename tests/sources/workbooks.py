"""Writes the smallest workbooks that spreadsheet programs open. A `Raw` cell or row is XML."""

import zipfile
from xml.sax.saxutils import escape

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"
_OPEN = "urn:oasis:names:tc:opendocument:xmlns"


class Raw(str):
    pass


def _tabs(sheets):
    return sheets if isinstance(sheets, dict) else {"Sheet1": sheets}


def _rows(rows, tag, cell):
    return "".join(
        row
        if isinstance(row, Raw)
        else f"<{tag}>{''.join(one if isinstance(one, Raw) else cell(one) for one in row)}</{tag}>"
        for row in rows
    )


def _archive(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)


def _excel_cell(value):
    if isinstance(value, str):
        return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>' if value else "<c/>"
    return f'<c t="{"b" if isinstance(value, bool) else "n"}"><v>{value + 0}</v></c>'


def write_xlsx(path, sheets, after="", parts=()):
    tabs, parts = _tabs(sheets), dict(parts)
    listed = links = ""
    for n, (tab, rows) in enumerate(tabs.items(), 1):
        listed += f'<sheet name="{tab}" sheetId="{n}" r:id="r{n}"/>'
        links += f'<Relationship Id="r{n}" Type="{_RELATIONS}/worksheet" '
        links += f'Target="worksheets/{n}.xml"/>'
        data = f"<sheetData>{_rows(rows, 'row', _excel_cell)}</sheetData>{after}"
        parts[f"xl/worksheets/{n}.xml"] = f'<worksheet xmlns="{_MAIN}">{data}</worksheet>'
    book = f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}"><sheets>{listed}</sheets></workbook>'
    root = f'<Relationship Id="r" Type="{_RELATIONS}/officeDocument" Target="xl/workbook.xml"/>'
    for name, inside in (("_rels/.rels", root), ("xl/_rels/workbook.xml.rels", links)):
        parts[name] = f'<Relationships xmlns="{_PACKAGE}">{inside}</Relationships>'
    _archive(path, {"xl/workbook.xml": book, **parts})


def _open_cell(value):
    if value == "":
        return "<table:table-cell/>"
    if isinstance(value, bool):
        sort = f'"boolean" office:boolean-value="{str(value).lower()}"'
    else:
        sort = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    text = f"<text:p>{escape(str(value))}</text:p>"
    return f"<table:table-cell office:value-type={sort}>{text}</table:table-cell>"


def write_ods(path, sheets):
    tables = "".join(
        f'<table:table table:name="{tab}">{_rows(rows, "table:table-row", _open_cell)}'
        "</table:table>"
        for tab, rows in _tabs(sheets).items()
    )
    names = " ".join(f'xmlns:{name}="{_OPEN}:{name}:1.0"' for name in ("office", "table", "text"))
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": f'<manifest:manifest xmlns:manifest="{_OPEN}:manifest:1.0"/>',
        "content.xml": f"<office:document-content {names}>{body}</office:document-content>",
    }
    _archive(path, parts)
