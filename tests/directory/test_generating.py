"""Generating a directory, from a prompt to its first commit."""

import pytest

from stepwell.directory.steps import reading
from tests.directory.world import answering, load, sensible_answer


async def test_a_prompt_becomes_one_commit_of_items_with_evidence(world):
    url = world.listing("list", ["Alder", "Birch", world.product("Cedar", "An accounting package.")])

    result = await world.generate()

    assert (result.items, result.added, result.warnings) == (2, ["alder", "birch"], [])
    alder = world.items()["Alder"]
    assert alder["source_url"] == world.link("alder")
    assert alder["description"] == "A wiki for teams, with Markdown pages, first made for Alder."
    assert (alder["category"], alder["tags"]) == ("team-wikis", ["markdown"])
    [evidence] = alder["evidence"]
    assert (evidence["url"], evidence["quote"]) == (url, f"Alder - {alder['description']}")
    assert evidence["fetched_at"]
    assert f"[Alder]({world.link('alder')})" in (world.out / "README.md").read_text()
    assert world.git("log", "--format=%H %s") == f"{result.commit} Add 2 items\n"
    assert world.git("status", "--porcelain") == ""
    [reference] = load(world.out / "references.yml")
    assert (reference["status"], reference["items_created"]) == ("success", 2)
    assert sorted(world.searches) == ["Self-hosted wikis", "wiki engines", "wikis for teams"]


async def test_ten_pages_thirty_chunks_and_sixty_items_take_at_most_53_calls(world):
    for page in range(10):
        others = [
            f'<li><a href="{world.link(f"x{page}-{n}")}">X{page}-{n}</a> - A game.</li>' for n in range(30)
        ]
        for n in range(6):
            others.insert(n * 6, world.product(f"Tree{page}x{n}"))
        assert len(others) == 3 * reading.CHUNK_ENTRIES
        world.listing(f"list{page}", others, heading="All of them")

    result = await world.generate(max_results_per_query=10)

    assert (len(world.asked("rating")), len(world.asked("chunk")), result.items) == (10, 30, 60)
    assert result.cost.calls == len(world.questions) <= 53


async def test_every_query_has_its_best_result_read_before_any_has_a_second(world):
    urls = {
        query: [world.listing(f"{query[-2]}{n}", [f"Tree{query[-2]}{n}"]) for n in range(3)]
        for query in ("wiki engines", "wikis for teams")
    }

    async def on_search(query):
        return urls.get(query, [])

    world.on_search = on_search
    await world.generate(max_pages_to_process=2)

    assert {each["url"] for each in load(world.out / "references.yml")} == {each[0] for each in urls.values()}


async def test_sources_need_no_search_and_the_prompt_may_hold_them(world):
    first, second = world.listing("one", ["Alder"]), world.listing("two", ["Birch"])
    del world.admin["searxng"]

    result = await world.generate(f"Wikis, as at {second}.", source_urls=[first])

    assert result.added == ["alder", "birch"]
    assert not world.asked("queries", "rating")


async def test_with_nowhere_to_look_nothing_is_paid_for(world):
    del world.admin["searxng"]

    run = await world.run()

    assert "no search provider is available" in run.error
    assert world.questions == []


async def test_a_folder_of_markdown_is_searched_and_cited(world):
    world.product("Alder")
    (notes := world.folder / "notes").mkdir()
    (notes / "wikis.md").write_text(f"# Wikis\n\n- [Alder]({world.link('alder')}) - A wiki. `MIT` `Go`\n")
    del world.admin["searxng"]
    world.admin |= {"folder": {"path": str(notes)}, "trafilatura": {"folder": str(notes)}}

    await world.generate(badges=True)

    alder = world.items()["Alder"]
    assert (alder["description"], alder["evidence"][0]["url"]) == ("A wiki.", "folder:wikis.md")
    assert alder["badges"]["license"]["value"] == "MIT"


async def test_pages_about_something_else_are_dropped_before_extraction(world):
    world.listing("list", ["Alder"])
    world.listing("games", [world.product("Chess", "A board game.")], "Games", "Board Games")
    world.listing("named", [world.product("Stew", "A recipe box.")], "Wiki Kitchen", "Recipes")
    world.results.append(world.page("short", "Wikis", "<p>Soon.</p>"))

    result = await world.generate()

    assert result.added == ["alder"]
    assert (len(world.asked("rating")), len(world.asked("chunk"))) == (2, 1)


async def test_the_prompt_can_name_categories_their_order_and_a_featured_item(world):
    world.listing("one", ["Alder"], heading="Links")
    world.listing("two", [world.product("Birch", "A personal wiki.")], heading="Links")
    wishes = {
        "subject": "wikis",
        "categories": ["Team", "Personal", "Casinos"],
        "categories_to_put_first": ["Team"],
        "items_to_feature": ["Birch", "Alder"],
    }

    def filing(question):
        return {
            id: {"category": "Team" if "team" in line else "Personal", "tags": []}
            for id, line in question.lines.items()
        }

    world.model = answering(wishes=wishes, filing=filing)
    await world.generate("Wikis, in the categories Personal and Team. Put Team first, and feature Birch.")

    assert {each["id"]: each.get("priority") for each in load(world.out / "categories.yml")} == {
        "team": 1,
        "personal": None,
    }
    assert [name for name, item in world.items().items() if item.get("featured")] == ["Birch"]


async def test_a_proposed_category_must_be_in_the_words_of_two_items(world):
    world.listing("list", ["Alder", "Birch", world.product("Cedar", "A personal wiki.")], heading="Links")
    world.model = answering(proposal={"categories": ["Casino Bonuses", "Personal", "Markdown Wikis"]})

    await world.generate()

    assert set(world.asked("filing")[0].choices) == {"Markdown Wikis", "Other"}
    assert world.items()["Alder"]["category"] == "markdown-wikis"


async def test_repeats_are_merged_and_only_doubtful_pairs_are_asked_about(world):
    def line(name, path, about):
        world.page(path, name, "<p>A page.</p>")
        return f'<li><a href="{world.link(path)}">{name}</a> - {about}</li>'

    world.listing(
        "one", ["Alder", "Birch", line("Elm", "article", "A wiki."), line("Fir", "article", "A wiki.")]
    )
    again = f'<li><a href="{world.link("alder/?utm_source=x")}">AL-DER</a> - The wiki again.</li>'
    namesake = line("Elm Server", "elm", "Stores wiki backups on tape.")
    world.listing("two", [again, line("Birch", "birch-code", "The code of a wiki."), namesake])

    result = await world.generate()

    assert sorted(result.added) == ["alder", "birch", "elm", "elm-server", "fir"]
    [pairs] = world.asked("pairs")
    assert [line[:5] for line in pairs.lines.values()] == ["Birch"]
    assert len(world.items()["Alder"]["evidence"]) == 2


async def test_only_a_dead_link_removes_an_item_and_a_repair_must_be_its_own_page(world):
    world.listing("list", ["Alder", "Birch", "Cedar", "Elm", "Fir"])
    world.pages |= {"alder": 404, "birch": 410, "cedar": 403, "elm": 405}
    moved = world.page("new", "Alder - a wiki", "<p>Alder is a wiki that has moved here.</p>")
    review = world.page("review", "A year of wikis", "<p>Birch is a wiki that we liked a lot.</p>")

    async def on_search(query):
        return [review, moved] if query.startswith(("Alder", "Birch")) else world.results

    world.on_search = on_search
    result = await world.generate()

    assert result.added == ["alder", "cedar", "elm", "fir"]
    assert world.items()["Alder"]["source_url"] == moved
    assert result.warnings == [f"Birch was left out: {world.link('birch')} is dead"]


async def test_a_recalled_item_survives_only_if_its_own_page_confirms_it(world):
    url = world.listing("list", ["Alder", "Elm", "Fir"])
    world.product("Birch")
    world.product("Chess", "A board game for two people.")
    claims = {"Birch": world.link("birch"), "Ghost": world.link("ghost"), "Fake": world.link("birch")}
    claims |= {"Chess": world.link("chess"), "Wikis": url, "File": "file:///notes"}
    world.model = answering(recall={"items": [{"name": name, "url": url} for name, url in claims.items()]})

    result = await world.generate(ai_first_items=True)

    assert sorted(result.added) == ["alder", "birch", "elm", "fir"]
    assert world.items()["Birch"]["evidence"][0]["url"] == world.link("birch")


async def test_a_passing_mention_takes_its_description_from_its_own_page(world):
    world.product("Alder")
    world.product("Acme", "We sell hosting by the month.")
    alder, acme = (f'<a href="{world.link(name.lower())}">{name}</a>' for name in ("Alder", "Acme"))
    prose = f"<p>Of the wikis we tried, {alder} ran best on {acme}.</p>"
    world.results.append(world.page("post", "A year of wikis", prose))

    result = await world.generate()

    assert result.added == ["alder"]
    assert world.items()["Alder"]["description"].startswith("A wiki for teams")


async def test_max_items_counts_live_items_and_prefers_those_that_more_pages_list(world):
    world.listing("one", ["Alder", "Birch", "Cedar", "Elm"])
    world.listing("two", ["Elm"])
    world.pages["alder"] = 404

    assert sorted((await world.generate(max_items=2)).added) == ["birch", "elm"]
    assert (await world.generate(max_items=2)).commit is None
    assert (await world.generate(max_items=3)).added == ["cedar"]


async def test_a_badge_needs_one_licence_named_on_a_page(world):
    said = {
        "Alder": "It is under the AGPL-3.0 licence.",
        "Birch": "It was made at MIT.",
        "Cedar": "It is no longer under the MIT licence.",
        "Elm": "The server has the GPL-2.0 licence. The client has the MIT licence.",
    }
    world.listing("list", [world.product(name, more=f"<p>{text}</p>") for name, text in said.items()])

    await world.generate(badges=True)

    badges = {name: item["badges"]["license"] for name, item in world.items().items() if item.get("badges")}
    assert list(badges) == ["Alder"]
    assert (badges["Alder"]["value"], badges["Alder"]["evidence"]["quote"]) == ("AGPL-3.0", said["Alder"])


async def test_screenshots_are_published_and_stay_out_of_the_log(world):
    world.listing("list", ["Alder"])
    await world.generate()
    world.listing("list", ["Alder", "Birch"])

    async with world.engine() as engine:
        run = await engine.workflow.wait((await world.start(engine, screenshots=True)).run_id)

    for slug in ("alder", "birch"):
        assert (world.out / f"data/{slug}/screenshot.png").read_bytes().startswith(b"\x89PNG")
    assert run.steps["image-capture"].metrics.output_size < 2000


@pytest.mark.parametrize("title", ["Things to host", "Wikis to host"])
async def test_a_model_that_agrees_to_anything_publishes_no_section_off_the_subject(world, title):
    games = f"<h2>Games</h2><ul>{world.product('Chess', 'A board game.')}</ul>"
    world.listing("list", ["Alder", "Birch", "Cedar"], title, more=games)
    world.model = lambda question: (
        dict.fromkeys(question.lines, True) if question.kind == "chunk" else sensible_answer(question)
    )

    assert (await world.generate()).added == ["alder", "birch", "cedar"]


async def test_an_item_that_the_model_cannot_file_goes_where_its_own_words_say(world):
    world.listing("list", ["Alder", world.product("Birch", "A personal wiki.")], heading="Links")
    world.model = answering(filing="{")

    result = await world.generate(initial_categories=["Personal Wikis"])

    assert [item["category"] for _, item in sorted(world.items().items())] == ["other", "personal-wikis"]
    assert result.warnings[0].startswith("2 items got no tags")


async def test_each_part_of_the_subject_is_searched_for_when_the_models_queries_are_useless(world):
    world.listing("list", ["Alder"])
    world.model = answering(queries={"queries": [world.link("wikis"), "cats"]})

    await world.generate("Wikis and feed readers")

    assert sorted(world.searches) == ["Wikis", "Wikis and feed readers", "feed readers"]
