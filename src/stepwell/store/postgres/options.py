"""The connection options of libpq, and those that hosts and other clients add to a URL.

Each option is honoured, ignored because that does no harm, or refused. No security option is ignored. Any
other name is passed on as a server setting, and the server refuses a setting that it does not know.
"""

import configparser
import os
from pathlib import Path

from stepwell.errors import InvalidError

_VARIABLES = {
    "channel_binding": "PGCHANNELBINDING",
    "connect_timeout": "PGCONNECT_TIMEOUT",
    "gssdelegation": "PGGSSDELEGATION",
    "gssencmode": "PGGSSENCMODE",
    "hostaddr": "PGHOSTADDR",
    "require_auth": "PGREQUIREAUTH",
    "requirepeer": "PGREQUIREPEER",
    "requiressl": "PGREQUIRESSL",
    "ssl_max_protocol_version": "PGSSLMAXPROTOCOLVERSION",
    "ssl_min_protocol_version": "PGSSLMINPROTOCOLVERSION",
    "sslcert": "PGSSLCERT",
    "sslcertmode": "PGSSLCERTMODE",
    "sslcrl": "PGSSLCRL",
    "sslcrldir": "PGSSLCRLDIR",
    "sslkey": "PGSSLKEY",
    "sslmode": "PGSSLMODE",
    "sslrootcert": "PGSSLROOTCERT",
    "sslsni": "PGSSLSNI",
    "target_session_attrs": "PGTARGETSESSIONATTRS",
}

_IGNORED = (
    # Stepwell chooses its own encoding and protocol, and tries hosts in order.
    *("client_encoding", "load_balance_hosts", "max_protocol_version", "sslcompression", "sslkeylogfile"),
    # These size the pools and caches of other clients: Prisma, SQLAlchemy, psycopg and pgx.
    *("connection_limit", "pool_timeout", "socket_timeout", "statement_cache_size", "async_fallback"),
    *("prepared_statement_cache_size", "prepare_threshold", "pool_max_conns", "pool_min_conns"),
    # Hosts add these for their own use, or for node-postgres.
    *("supa", "workaround", "pool_mode", "uselibpqcompat"),
)

_VERIFY = "use sslmode=verify-full to authenticate the server"
_UNSUPPORTED: dict[str, tuple[tuple[str, ...], str]] = {
    # Each option has the values that the driver can honour, and advice for any other value.
    "gssencmode": (("disable", "prefer"), "use sslmode=verify-full to encrypt the connection"),
    "gssdelegation": (("0",), "leave it out"),
    "require_auth": ((), _VERIFY),
    "requirepeer": ((), "keep the socket in a folder that only the server's user can write to"),
    "sslcertmode": (("allow",), "leave it out; a client certificate is sent if there is one"),
    "sslcrldir": ((), "join the lists into one file, and give that as sslcrl"),
    "sslsni": (("1",), "leave it out"),
    "min_protocol_version": (("3.0",), "leave it out"),
    "replication": (("0", "false", "off", "no"), "leave it out"),
    **dict.fromkeys(
        ("oauth_issuer", "oauth_client_id", "oauth_client_secret", "oauth_scope"), ((), "use a password")
    ),
    **dict.fromkeys(("scram_client_key", "scram_server_key"), ((), "use a password")),
}

_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
_SSL_SYNONYMS = dict.fromkeys(("true", "1", "no-verify"), "require") | {"false": "disable", "0": "disable"}
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


def resolve_options(given: dict[str, str]) -> dict[str, str]:
    """Fill in options from the service file and then the environment, and return those to honour."""
    environment = {name: os.environ.get(variable, "") for name, variable in _VARIABLES.items()}
    service = _read_service(given.get("service") or os.environ.get("PGSERVICE"))
    # Each source is translated separately, so that the URL's spelling of an option overrides any other.
    options = _translate_ssl(environment) | _translate_ssl(service) | _translate_ssl(given)
    options = {name: value for name, value in options.items() if value and name not in (*_IGNORED, "service")}
    for name, (harmless, advice) in _UNSUPPORTED.items():
        if options.pop(name, None) not in (None, *harmless):
            where = f" (or {_VARIABLES[name]})" if name in _VARIABLES else ""
            raise InvalidError(f"Stepwell's PostgreSQL driver cannot honour this {name}{where}; {advice}")
    if fallback := options.pop("fallback_application_name", None):
        options.setdefault("application_name", fallback)
    _settle_ssl_mode(options)
    if address := options.pop("hostaddr", None):
        if "host" in options and options.get("sslmode") == "verify-full":
            raise InvalidError(
                "a certificate cannot be verified for a host at another hostaddr; leave that out"
            )
        options["host"] = address
    return options


def take_boolean(options: dict[str, str], name: str, *, default: bool) -> bool:
    value = _take_choice(options, name, *_BOOLEANS)
    return default if value is None else _BOOLEANS[value]


def take_number(options: dict[str, str], name: str) -> int | None:
    """Remove a numeric option and return it. As in libpq, zero or less means unset, which gives None."""
    try:
        return max(int(options.pop(name, 0)), 0) or None
    except ValueError:
        raise InvalidError(f"the database's option {name} must be a whole number") from None


def user_file(name: str) -> Path:
    """Where libpq looks for a certificate or a key that no option names."""
    return Path(os.path.expanduser("~"), ".postgresql", name)  # noqa: PTH111 (it never raises)


def _take_choice(options: dict[str, str], name: str, *choices: str) -> str | None:
    value = options.pop(name, "").lower() or None
    if value not in (None, *choices):
        raise InvalidError(f"the database's option {name} must be one of {', '.join(choices)}")
    return value


def _read_service(name: str | None) -> dict[str, str]:
    if not name:
        return {}
    path = os.environ.get("PGSERVICEFILE") or user_file("").with_name(".pg_service.conf")
    services = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        services.read(path, "utf-8")
        return dict(services[name])
    except (KeyError, configparser.Error, UnicodeError):  # The message may quote a password.
        raise InvalidError(f"cannot read the PostgreSQL service {name!a} from {path}") from None


def _translate_ssl(given: dict[str, str]) -> dict[str, str]:
    """JDBC, node-postgres, SQLAlchemy, Prisma and old libpq each spell `sslmode` their own way.

    If several spellings are given, the strictest holds.
    """
    options = dict(given)
    mode = _take_choice(options, "sslmode", *_SSL_MODES, "no-verify")
    ssl = _take_choice(options, "ssl", *_SSL_MODES, *_SSL_SYNONYMS)
    is_strict = _take_choice(options, "sslaccept", "strict", "accept_invalid_certs") == "strict"
    if is_strict or (ssl in ("true", "1") and not mode):
        options["channel_binding"] = "require"  # Both options ask for a verified server.
    legacy = "require" if take_boolean(options, "requiressl", default=False) else None
    if asked := [_SSL_SYNONYMS.get(each, each) for each in (mode, ssl, legacy) if each]:
        options["sslmode"] = max(asked, key=_SSL_MODES.index)
    return options


def _settle_ssl_mode(options: dict[str, str]) -> None:
    if _take_choice(options, "channel_binding", "disable", "prefer", "require") == "require":
        # asyncpg cannot bind a channel. A verified certificate keeps out a man in the middle as well.
        if options.get("sslmode") == "disable":
            raise InvalidError("sslmode=disable contradicts an option that asks for a verified server")
        options["sslmode"] = "verify-full"
        if not os.path.exists(user_file("root.crt")):  # noqa: PTH110 (it never raises)
            options.setdefault("sslrootcert", "system")
    # Anyone can have a public authority sign a certificate, so only its name shows whose it is.
    if (
        options.get("sslrootcert") == "system"
        and options.setdefault("sslmode", "verify-full") != "verify-full"
    ):
        raise InvalidError("sslrootcert=system needs sslmode=verify-full; set that, or leave sslmode out")
