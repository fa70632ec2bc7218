"""A site in Chromium, on loopback. MAPLIBRE is a folder with the files that its page asks for."""

import functools
import http.server
import io
import json
import os
import shutil
import threading
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

AWKWARD = "<img src=x onerror=\"window.ran=1\"> & '</script>'"
FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
IS_DRAWN = "window.map?.loaded() && map.areTilesLoaded() && !map.isMoving()"


@pytest.fixture
def visit(tmp_path):
    def from_the_folder(route):
        file = Path(os.environ["MAPLIBRE"], Path(urlsplit(route.request.url).path).name)
        kind = "text/css" if file.suffix == ".css" else "text/javascript"
        route.fulfill(path=file, content_type=kind, headers={"Access-Control-Allow-Origin": "*"})

    def open_page(folder, width, height):
        context = browser.new_context(viewport={"width": width, "height": height})
        context.route("**/maplibre-gl@*/**", from_the_folder)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda own: own.type == "error" and faults.append(own.text))
        page.goto(f"http://127.0.0.1:{server.server_port}/{folder}/")
        page.wait_for_function(IS_DRAWN, timeout=60_000)
        return page

    faults = []
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
            yield open_page
        server.shutdown()
    assert faults == []


@pytest.mark.parametrize("is_placed", [True, False])
def test_heights_read_back(tarnfall, ground, visit, tmp_path, is_placed):
    if not is_placed:
        (tmp_path / "dem.prj").unlink()
    tarnfall("export", "dem.asc", "--for", "web", "-o", "a/site")
    page = visit("a/site", 900, 700)
    centre, per_degree = (
        ([3, 45], [78_815, -111_087]) if is_placed else ([0, 0], [111_319, -111_319])
    )
    for place in np.random.default_rng(2).uniform([40, -250], [400, 250], (4, 2)):
        degrees = (centre + place / per_degree).tolist()
        page.evaluate("center => { map.jumpTo({ center, zoom: 17, pitch: 0 }) }", degrees)
        page.evaluate("() => new Promise(done => map.once('idle', () => done()).triggerRepaint())")
        height = page.evaluate("at => map.queryTerrainElevation(at)", degrees)
        assert height == pytest.approx(ground(*place), abs=1.0)


def test_text_stays_text_and_all_fits_a_phone(tarnfall, visit, tmp_path):
    label = f"labels=[{{text={json.dumps(AWKWARD)},at=[-200,0],size=9}}]"
    texts = ["--set", label, "--title", AWKWARD, "--credit", AWKWARD]
    tarnfall("export", "dem.asc", "--for", "web", "-o", "site", *texts)
    page = visit("site", 375, 667)
    assert page.title() == page.inner_text("h1") == page.inner_text("footer") == AWKWARD
    drawn = "map.queryRenderedFeatures({ layers: ['labels'] }).map(own => own.properties.text)"
    page.wait_for_function(f"{drawn}.length > 0")
    assert set(page.evaluate(drawn)) == {AWKWARD}
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]
    assert page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [375, 667]
    assert "<" not in json.loads((tmp_path / "site/terrain.json").read_text())["attribution"]
    pixels = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), dtype=int)
    assert (pixels[..., 1] > pixels[..., 2] + 15).mean() > 0.05
