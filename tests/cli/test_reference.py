"""Every test names its own addresses, on a server that it starts."""

import gzip
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from cnscape.api.reference import download_references
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.references.sources import SITES, SOURCES, get_source_url

GENES_PATH = "/hg19/database/refGene.txt.gz"
GENES = gzip.compress(b"1\tNM_1\tchr7\t+\t100\t900\t150\t400\t1\t100,\t900,\t0\tABC\tcmpl\tcmpl\t0,\n")
DGV = b"variantaccession\tchr\tstart\tend\tvariantsubtype\n" + b"nsv1\t7\t100\t900\tloss\n" * 50


class ReferenceHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body = self.server.files.get(self.path)
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        if self.server.framing == "length":
            self.send_header("Content-Length", str(len(body)))
        elif self.server.framing == "chunked":
            self.send_header("Transfer-Encoding", "chunked")
            body = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)
        self.end_headers()
        self.wfile.write(body[: len(body) - self.server.withheld_bytes])

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), ReferenceHandler) as server:
        server.files, server.requests, server.framing, server.withheld_bytes = {GENES_PATH: GENES}, [], "length", 0
        server.address, server.directory = f"http://127.0.0.1:{server.server_port}", tmp_path / "references"
        mirrors = [f"--mirror={name}={server.address}" for name in SITES]
        server.command = ["reference", "--build", "hg19", "-o", server.directory, *mirrors]
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def read_records(site):
    return {entry["kind"]: entry for entry in json.loads((site.directory / "summary.json").read_text())["references"]}


def test_every_kind_is_fetched_read_and_recorded(cnscape, site):
    bands = load_builtin_genome("hg19").cytobands.to_csv(sep="\t", header=False, index=False).encode()
    bodies = {
        "genes": GENES,
        "cytobands": gzip.compress(bands),
        "dgv": DGV,
        "dgv-gold": b"chr1\tCNV\tregion\t5\t5\t.\t.\t.\tID=g;variant_sub_type=Gain;outer_start=5;outer_end=9\n",
        "ucsc-variants": gzip.compress(b"585\tchr1\t5\t9\tnsv1\n"),
        "segdups": gzip.compress(b"585\tchr1\t5\t9\tchr2:15\t0\t+\tchr2\t15\t19\n"),
        "chain-from-hg18": gzip.compress(b"chain 9 chr1 247249719 + 0 900 chr1 249250621 + 10 910 1\n900\n\n"),
        "gnomad-sv": gzip.compress(
            b'##fileformat=VCFv4.2\n##INFO=<ID=SVLEN,Number=1,Type=Integer,Description="">\n'
            b"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n1\t5\t.\tN\t<DEL>\t.\tPASS\tSVLEN=-4\n"
        ),
    }
    site.files = {get_source_url(kind, "hg19", dict.fromkeys(SITES, "")): body for kind, body in bodies.items()}
    cnscape(*site.command, *bodies)
    entries = read_records(site)
    assert {kind: (site.directory / entry["file"]).read_bytes() for kind, entry in entries.items()} == bodies
    assert [entries[kind]["n_records"] for kind in bodies] == [1, 862, 50, 1, 1, 1, 1, 1]
    assert SOURCES.keys() - bodies.keys() == {"chain-from-hg19", "chain-from-hg38"}
    assert "/hg18/liftOver/hg18ToHg19.over.chain.gz" in site.requests
    assert entries["genes"]["sha256"] == hashlib.sha256(GENES).hexdigest()


def test_a_file_is_fetched_again_only_if_it_changed_or_on_request(cnscape, site):
    cnscape(*site.command, "genes")
    cnscape(*site.command, "genes")
    assert len(site.requests) == 1
    (site.directory / "hg19.genes.txt.gz").write_bytes(b"damaged")
    cnscape(*site.command, "genes")
    assert (site.directory / "hg19.genes.txt.gz").read_bytes() == GENES
    cnscape(*site.command, "genes", "--refresh")
    assert len(site.requests) == 3


def test_a_later_download_keeps_the_earlier_ones(cnscape, site, tmp_path):
    (tmp_path / "dgv").write_bytes(DGV)
    cnscape(*site.command, "genes")
    cnscape(*site.command, "dgv", "--url", f"dgv={(tmp_path / 'dgv').as_uri()}")
    assert sorted(read_records(site)) == ["dgv", "genes"]


@pytest.mark.parametrize(("framing", "withheld_bytes"), [("length", 20), ("chunked", 27), ("none", 2)])
def test_a_cut_off_response_leaves_the_earlier_file_in_place(cnscape, refusal, site, framing, withheld_bytes):
    site.files["/dgv"], site.framing = DGV, framing
    command = [*site.command, "dgv", "--url", f"dgv={site.address}/dgv", "--refresh"]
    cnscape(*command)
    site.withheld_bytes = withheld_bytes
    assert "cut off" in refusal(*command)
    assert sorted(path.name for path in site.directory.iterdir()) == ["hg19.dgv.txt", "summary.json"]
    assert (site.directory / "hg19.dgv.txt").read_bytes() == DGV


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (None, "404"),
        (GENES[:-5], "cut off"),
        (b"<html><body>This site has moved.</body></html>\n", "not a file of genes"),
        (b"chr19\t63000001\t63000009\tABC\n", "it fits hg18"),
    ],
)
def test_an_invalid_response_is_not_kept(refusal, site, body, message):
    site.files[GENES_PATH] = body
    assert message in refusal(*site.command, "genes")
    assert not site.directory.exists()


def test_a_stated_checksum_is_enforced(cnscape, refusal, site):
    assert "SHA-256" in refusal(*site.command, "genes", "--sha256", "genes=" + "0" * 64)
    cnscape(*site.command, "genes", "--sha256", "genes=" + hashlib.sha256(GENES).hexdigest().upper())
    assert list(read_records(site)) == ["genes"]


def test_a_kind_that_the_build_lacks_stops_before_any_download(refusal, site):
    assert "not for hg18" in refusal(*site.command, "--build", "hg18", "genes", "gnomad-sv")
    assert not site.requests


def test_the_command_and_the_function_record_the_same_references(cnscape, site, tmp_path):
    cnscape(*site.command, "genes")
    result = download_references("genes", build="hg19", output=tmp_path / "api", mirror={"ucsc": site.address})
    assert result.get_statistics()["references"] == list(read_records(site).values())


@pytest.mark.parametrize("name", ["hg19.genes.txt.gz", "summary.json"])
def test_a_file_that_cnscape_did_not_write_is_not_replaced(refusal, site, name):
    site.directory.mkdir()
    (site.directory / name).write_text("{}")
    assert name in refusal(*site.command, "genes")
    assert (site.directory / name).read_text() == "{}"
