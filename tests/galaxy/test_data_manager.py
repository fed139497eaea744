"""The data manager against a web server of the test's own."""

import gzip
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from scripts.local_galaxy.paths import PROJECT

pytestmark = pytest.mark.galaxy
EXONS = "55086709\t55279321\t55086709\t55279321\t1\t55086709,\t55279321,"
FILES = {
    "/hg19/database/refGene.txt.gz": gzip.compress(f"1\tNM_1\tchr7\t+\t{EXONS}\t0\tSERVED\tcmpl\tcmpl\t0,\n".encode()),
    "/variants.bed": b"chr4\t69352902\t69484245\n",
}


class FileHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = FILES[self.path.removeprefix("/cut-off")]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:10] if self.path.startswith("/cut-off") else body)


@pytest.fixture
def server_url():
    with HTTPServer(("127.0.0.1", 0), FileHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def list_downloaded_ids(galaxy):
    """The ids of the downloaded references, by kind."""
    rows = galaxy.api.tool_data.show_data_table("cnscape_references")["fields"]
    return {kind: value for value, _, kind, name, _ in rows if "127.0.0.1" in name}


def test_downloaded_references_are_offered_and_used(galaxy, history, server_url, test_data):
    for inputs in (
        {"kind": "genes", "origin|source": "publisher", "origin|mirror": server_url},
        {"kind": "ucsc-variants", "origin|source": "address", "origin|url": f"{server_url}/variants.bed"},
    ):
        entries = history.get_details(history.run_tool("cnscape_reference", {"build": "hg19", **inputs})["entries"])
        assert entries["state"] == "ok", entries["misc_info"]
    time.sleep(2)  # Galaxy reloads the table after the job has ended.
    served = list_downloaded_ids(galaxy)
    inputs = {
        "Tumour segments": history.upload_file(test_data / "cohort.seg"),
        "Genes from this server": served["genes"],
        "Inherited variants from this server": served["known_cnv"],
    }
    outputs = history.run_workflow(PROJECT / "workflows/recurrent-regions/recurrent-regions.ga", inputs)
    header, *rows = (line.split("\t") for line in history.read_text(outputs["Recurrent regions"]).splitlines())
    regions = {row[header.index("chrom")]: dict(zip(header, row, strict=True)) for row in rows}
    assert regions["7"]["genes"] == "SERVED"
    assert float(regions["4"]["known_cnv_fraction"]) > 0.5

    inputs = {"cohort": inputs["Tumour segments"], "build": "hg38", "references|server_genes": served["genes"]}
    refused = history.get_details(history.run_tool("cnscape_project", inputs)["cnar"])
    assert "different genome builds (hg19 and hg38)" in refused["misc_info"]


def test_a_cut_off_download_adds_nothing(galaxy, history, server_url):
    inputs = {
        "kind": "segdups",
        "build": "hg19",
        "origin|source": "address",
        "origin|url": f"{server_url}/cut-off/variants.bed",
    }
    entries = history.get_details(history.run_tool("cnscape_reference", inputs)["entries"])
    assert entries["state"] == "error"
    assert "cut off" in entries["misc_info"]
    assert "segdups" not in list_downloaded_ids(galaxy)
