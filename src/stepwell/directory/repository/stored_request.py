"""The request in .works/works.yml, among keys that are other tools'."""

from typing import Any

from stepwell.directory.repository.fields import mapping, text
from stepwell.directory.repository.layout import CONFIGS
from stepwell.directory.repository.model import Files, Request
from stepwell.directory.repository.yaml_files import Path, UnusableError, typed

_FORMER_NAMES = {
    "max_search_queries": "max_search_queries",
    "max_results_per_query": "max_results_per_query",
    "max_pages_to_process": "max_pages_to_process",
    "relevance_threshold": "relevance_threshold_content",
    "source_urls": "source_urls",
    "initial_categories": "initial_categories",
    "priority_categories": "priority_categories",
}
"""Our settings, as the last request of a repository that we took over names them."""


def config_path(files: Files) -> str:
    return next((path for path in CONFIGS if path in files), CONFIGS[0])


def to_request(value: object) -> Request:
    if value is not None and not isinstance(value, dict):
        raise UnusableError("it must hold keys and values, such as name and initial_prompt")
    config = mapping(value)
    metadata = mapping(config.get("metadata"))
    last = mapping(metadata.get("last_request_data"))
    former = last | mapping(last.get("config"))
    settings = {ours: former[theirs] for ours, theirs in _FORMER_NAMES.items() if theirs in former}
    return Request(
        prompt=_first(config.get("initial_prompt"), last.get("prompt"), metadata.get("initial_prompt")),
        name=_first(config.get("name"), last.get("name"), config.get("company_name")),
        providers={key: text(name) for key, name in mapping(config.get("providers")).items() if text(name)},
        settings=typed(settings | mapping(metadata.get("settings"))),
        schedule=_first(config.get("schedule"), mapping(config.get("schedule")).get("cadence")),
    )


def differences(stored: Request, request: Request) -> dict[Path, Any]:
    """What to set in the file. A part that `request` leaves empty stays."""
    values: dict[Path, Any] = {}
    for key, old, new in [
        ("name", stored.name, request.name),
        ("initial_prompt", stored.prompt, request.prompt.strip()),
        ("schedule", stored.schedule, request.schedule),
    ]:
        if new and new != old:
            values[key,] = new
    for facade, provider in request.providers.items():
        if provider != stored.providers.get(facade):
            values["providers", facade] = provider
    for name, value in request.settings.items():
        value = list(value) if isinstance(value, tuple) else value
        if value != stored.settings.get(name):
            values["metadata", "settings", name] = value
    return values


def asks_otherwise(stored: Request, request: Request) -> bool:
    """Whether it contradicts what is stored. Spelling out a default does not."""
    changed = differences(stored, request)
    return ("initial_prompt",) in changed or any(
        ("metadata", "settings", name) in changed for name in stored.settings
    )


def _first(*values: object) -> str:
    return next(filter(None, map(text, values)), "")
