"""A query parameter that a route does not take is refused, since ignoring it may do harm."""

import re

from stepwell.api.route import Access
from tests.building import finish
from tests.server.asking import ECHO, RUNS, ask, sqlite_only


@sqlite_only
async def test_every_route_that_needs_a_token_refuses_an_unknown_parameter(server):
    for route in server.app.routes:
        if route.access is not Access.PUBLIC:
            answer = await ask(server, f"{route.verb} {re.sub('{.*?}', 'x', route.path)}?colour=red")

            assert (answer.status, "there is no parameter 'colour'" in answer.message) == (400, True), route


@sqlite_only
async def test_an_argument_in_the_wrong_place_does_nothing_and_is_told_where_to_go(server):
    await finish(server.engine, ECHO)
    pruned = await ask(server, "POST /api/workflows/prune?dryRun=true", json={"olderThan": "0s"})
    started = await ask(server, "POST /api/pipelines/echo/runs?idempotencyKey=k")
    listed = await ask(server, f"GET {RUNS}?statuss=failed")

    assert pruned.message.endswith("send dryRun in the JSON body")
    assert started.message.endswith("send the header Idempotency-Key")
    assert listed.message.endswith("did you mean 'status'?")
    assert len(await server.engine.workflow.list()) == 1
