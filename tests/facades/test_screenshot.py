"""Screenshots, taken with the real Chromium that `scripts/dev.py check` installs."""

import asyncio
import socket
import struct

import pytest
from aiohttp import web

from stepwell.errors import InvalidError, NonRetryableError
from tests.facades.sites import reply

SCRIPT = {"Content_Type": "text/javascript"}
# This page tries every way to send a request to TARGET. Its parsing is blocked until each has succeeded or
# failed.
BUSY_PAGE = """
<link rel=preconnect href="http://TARGET"><iframe src="http://TARGET/frame"></iframe>
<script>
const ended = (it, ...events) => new Promise(end => events.forEach(name => it.addEventListener(name, end)));
const image = src => ended(Object.assign(new Image(), {src}), "load", "error");
const peer = new RTCPeerConnection({iceServers: [{urls: "stun:UDP"}]});
peer.createDataChannel("x");
peer.setLocalDescription();
const workers = [new Worker("/worker.js"), new SharedWorker("/shared.js")];
navigator.serviceWorker.register("/service.js");
Promise.allSettled([
  image("http://TARGET/image"),
  image("/redirect"),
  fetch("http://TARGET/fetch", {mode: "no-cors"}),
  ended(new WebSocket("ws://TARGET/socket"), "close"),
  ended(new BroadcastChannel("worker"), "message"),
  ended(new BroadcastChannel("shared"), "message"),
  ended(new BroadcastChannel("service"), "message"),
  new WebTransport("https://UDP/").ready,
]).then(() => fetch("/done"));
</script><script src="/held.js"></script>
"""
WAYS_OUT = {"/frame", "/image", "/redirected", "/fetch", "/socket", "/worker", "/shared", "/service"}


def busy_pages(target, udp):
    done = asyncio.Event()

    async def finish(request):
        done.set()
        return web.Response()

    async def hold(request):
        await done.wait()
        return web.Response()

    pages = {"/": BUSY_PAGE.replace("TARGET", target).replace("UDP", udp), "/done": finish, "/held.js": hold}
    for name in ("worker", "shared", "service"):
        script = f"""fetch("http://{target}/{name}", {{mode: "no-cors"}})
            .finally(() => new BroadcastChannel("{name}").postMessage(1))"""
        pages[f"/{name}.js"] = reply(200, script.encode(), **SCRIPT)
    return pages | {"/redirect": reply(302, Location=f"http://{target}/redirected")}


@pytest.fixture
def udp():
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.2", 0))
        listener.setblocking(False)
        yield listener


async def test_every_request_that_a_page_makes_is_under_the_address_rule(
    make, site, private_site, udp, monkeypatch
):
    monkeypatch.setattr("stepwell.facades.screenshot.chromium._MAX_SETTLING_MS", 1)
    chromium, udp_address = make("chromium", timeout="2m"), "{}:{}".format(*udp.getsockname())

    site.pages = busy_pages(f"127.0.0.1:{site.port}", udp_address)
    assert await chromium.capture(site.url)
    assert set(site.paths) >= WAYS_OUT

    site.pages = busy_pages(f"127.0.0.2:{private_site.port}", udp_address)
    assert await chromium.capture(site.url)
    assert await chromium.capture(private_site.url) is None
    assert await chromium.capture(f"{site.url}/redirect") is None
    assert private_site.connections == 0
    with pytest.raises(BlockingIOError):
        udp.recv(1)


async def test_a_page_gives_a_png_of_the_size_asked_for_and_what_is_no_page_gives_none(make, site, tmp_path):
    (local := tmp_path / "local.html").write_text("<h1>Local</h1>")
    site.pages = {
        "/": "<h1>Tea</h1><script>alert(1)</script>",
        "/file": reply(200, b"x", Content_Disposition="attachment"),
    }
    chromium = make("chromium", timeout="2m")

    shot, *others = await asyncio.gather(
        chromium.capture(site.url, width_px=640, height_px=400),
        *map(chromium.capture, [f"{site.url}/missing", f"{site.url}/file", local.as_uri()]),
    )

    assert (shot.data[1:4], struct.unpack(">II", shot.data[16:24])) == (b"PNG", (640, 400))
    assert others == [None] * 3
    with pytest.raises(InvalidError, match="from 1 to 8192"):
        await chromium.capture(site.url, width_px=0)


async def test_a_page_that_never_stops_working_is_given_up(make, site):
    site.pages["/"] = "<script>for (;;);</script>"

    assert await make("chromium", timeout="1s").capture(site.url) is None


async def test_a_browser_that_is_missing_or_broken_is_an_error_with_the_fix(make, site):
    with pytest.raises(NonRetryableError, match=r"not found.*STEPWELL_CHROMIUM"):
        make("chromium", executable="no-such-browser")
    with pytest.raises(NonRetryableError, match=r"did not start.*STEPWELL_CHROMIUM"):
        await make("chromium", executable="false").capture(site.url)
