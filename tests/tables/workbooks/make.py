"""Writes the workbooks in this folder. It needs openpyxl, xlwt and odfpy."""

from datetime import datetime, time
from pathlib import Path

import openpyxl
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

HERE = Path(__file__).parent
SHEETS = {
    "Notes": [["Cooling, bench 3"]],
    "Run 1": [
        ["Cooling of the \"small\" block"],
        [],
        [None, "Date", "Clock", "T", "Probe"],
        [None, None, None, "°C", None],
        [None, datetime(2024, 2, 1, 12, 30), time(0, 1, 5), 1.25, "a"],
        [None, datetime(2024, 2, 2), time(13, 0), 950, "b"],
        [None, datetime(2024, 2, 3), time(13, 1), None, "a"],
    ],
    "Typed": [["x", "y"], ["0,5", 1], ["1,25", 2]],
}


def xlsx():
    book = openpyxl.Workbook()
    book.active.append([1, 2])
    book.active.sheet_state = "hidden"
    for name, rows in SHEETS.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book["Run 1"]["D7"] = "#DIV/0!"
    book.active = 1
    book.save(HERE / "lab.xlsx")


def xls():
    book = xlwt.Workbook()
    formats = {datetime: "yyyy-mm-dd hh:mm", time: "hh:mm:ss"}
    for name, rows in SHEETS.items():
        sheet = book.add_sheet(name)
        for r, row in enumerate(rows):
            for c, value in enumerate(row):
                sheet.write(r, c, value, xlwt.easyxf(num_format_str=formats.get(type(value), "General")))
    book.save(HERE / "lab.xls")


def ods_cell(value):
    if isinstance(value, datetime):
        return TableCell(valuetype="date", datevalue=value.isoformat())
    if isinstance(value, time):
        return TableCell(valuetype="time", timevalue=value.strftime("PT%HH%MM%SS"))
    if isinstance(value, str):
        cell = TableCell(valuetype="string")
        cell.addElement(P(text=value))
        return cell
    return TableCell() if value is None else TableCell(valuetype="float", value=value)


def ods():
    book = OpenDocumentSpreadsheet()
    for name, rows in SHEETS.items():
        sheet = Table(name=name)
        for row in rows:
            line = TableRow()
            for value in row or [None]:
                line.addElement(ods_cell(value))
            sheet.addElement(line)
        book.spreadsheet.addElement(sheet)
    book.save(HERE / "lab.ods")


xlsx()
xls()
ods()
