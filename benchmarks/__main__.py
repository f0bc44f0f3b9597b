"""python -m benchmarks [ROW …]"""

import shutil
import sys

from benchmarks import audits, documents, finders, large_files, pdf_layouts, people, pictures, severity
from benchmarks.cms import requests
from benchmarks.rig import MANUALS, NGINX

ROWS = {
    "manuals": audits.manuals,
    "finders": finders.on_manuals,
    "large": audits.large_sites,
    "fifty": audits.fifty_sites,
    "requests": requests.on_real_systems,
    "search": people.large_store,
    "watch": people.share_of_audit,
    "start": audits.extract_start,
    "stream": audits.extract_streaming,
    "layouts": pdf_layouts.against_pdftotext,
    "ocr": pictures.generated_set,
    "rapidocr": pictures.stock_rapidocr,
    "slides": pictures.own_files,
    "severity": severity.on_labelled_pages,
    "documents": documents.on_two_cores,
    "again": large_files.second_audit,
    "sheet": large_files.large_sheet,
    "unclosed": large_files.unclosed_tags,
    "refused": large_files.refused_file,
    "hostile": finders.on_hostile_shapes,
}

if not set(sys.argv[1:]) <= set(ROWS):
    sys.exit(f"Choose from: {' '.join(ROWS)}")
if not (shutil.which(NGINX) and shutil.which("chromium") and all(folder.is_dir() for folder in MANUALS.values())):
    sys.exit("The benchmarks need: apt install nginx-light postgresql-doc-15 python3.11-doc chromium")
for name in sys.argv[1:] or ROWS:
    for line in ROWS[name]():
        print(line, flush=True)
