"""The built-in providers other than AI's, and their settings. None is imported until a step uses it."""

import importlib
from collections.abc import Callable

from stepwell.errors import NonRetryableError
from stepwell.facades.provider import Provider, Setting, Supplies

_FOLDER_ENV = "STEPWELL_SEARCH_FOLDER"
_EXTRA = ("lxml", "playwright", "protego", "trafilatura", "markdown_it", "charset_normalizer")


def _lazily(module: str, name: str) -> Callable[[Supplies], object]:
    def make(supplies: Supplies) -> object:
        try:
            return getattr(importlib.import_module(f"stepwell.facades.{module}"), name)(supplies)
        except ModuleNotFoundError as error:
            if (package := (error.name or "").partition(".")[0]) not in _EXTRA:
                raise
            raise NonRetryableError(
                f"this provider needs {package}; install it with: pip install 'stepwell[directory]'"
            ) from None

    return make


def _timeout(default: str) -> Setting:
    return Setting(default, type=str | float)


def _hosted(key_env: str, url: str) -> dict[str, Setting]:
    return {
        "api_key": Setting(env=key_env, secret=True),
        "base_url": Setting(url, operator_only=True),
        "timeout": _timeout("30s"),
    }


PROVIDERS = (
    Provider(
        "tavily",
        "search",
        _lazily("search_services", "Tavily"),
        _hosted("TAVILY_API_KEY", "https://api.tavily.com"),
    ),
    Provider(
        "brave",
        "search",
        _lazily("search_services", "Brave"),
        _hosted("BRAVE_API_KEY", "https://api.search.brave.com"),
    ),
    Provider(
        "searxng",
        "search",
        _lazily("search_services", "Searxng"),
        {"base_url": Setting(env="SEARXNG_URL", operator_only=True), "timeout": _timeout("30s")},
    ),
    Provider(
        "folder",
        "search",
        _lazily("search_folder", "FolderSearch"),
        {"path": Setting(env=_FOLDER_ENV, operator_only=True)},
    ),
    Provider(
        "trafilatura",
        "extractor",
        _lazily("extractor_web", "WebExtractor"),
        {
            # URLs, of which the scheme, host and port count.
            "private_hosts": Setting([], type=list[str], env="STEPWELL_PRIVATE_HOSTS", operator_only=True),
            # Where `folder:` addresses are read from: the folder search's `path`.
            "folder": Setting("", env=_FOLDER_ENV, operator_only=True),
            "max_bytes": Setting(5 * 2**20, operator_only=True),
            "per_host": Setting(2, operator_only=True),
            "timeout": _timeout("30s"),
        },
    ),
    Provider(
        "local-git",
        "git",
        _lazily("git_local", "LocalGit"),
        {
            "root": Setting(env="STEPWELL_GIT_ROOT", operator_only=True),
            # Relative to `root`, or absolute and under it.
            "path": Setting("."),
            "remote": Setting("origin", operator_only=True),
        },
    ),
    Provider(
        "chromium",
        "screenshot",
        _lazily("screenshot_chromium", "Chromium"),
        {"executable": Setting("", env="STEPWELL_CHROMIUM", operator_only=True), "timeout": _timeout("30s")},
    ),
)
