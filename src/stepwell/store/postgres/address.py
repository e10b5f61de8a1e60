"""A `postgresql://` URL: where to connect, which schema to keep to, and how to show it with no password."""

import re
import zlib

from msgspec import Struct

from stepwell.errors import InvalidError

# Strict, since part of a password that is not percent-encoded would be taken for a host or option, and shown.
_URL = re.compile(r"(postgres(?:ql)?://)([^/?#@]*@)?([^?#@]*)(?:\?((?:\w+=[^#@&]*(?:&|$))*))?")
_BAD_PORT = re.compile(r"[^/]*:\d*[^\d,/]")


class Address(Struct, frozen=True):
    dsn: str
    schema: str
    shown: str
    """The URL without its passwords."""

    @property
    def lock_key(self) -> int:
        """The advisory lock of this schema."""
        return int.from_bytes(b"Stpw") << 32 | zlib.crc32(self.schema.encode())


def parse_address(url: str) -> Address:
    parts = _URL.fullmatch(url)
    if not parts or not url.isprintable() or _BAD_PORT.match(re.sub(r"\[.*?\]", "", parts[3])):
        raise InvalidError(
            "the database URL is not of the form postgresql://user:password@host:5432/name; "
            "percent-encode any / ? # & or @ in the user, password or options"
        )
    scheme, credentials, place, query = parts.groups("")
    options = [option for option in query.split("&") if option]
    schemas = [option.removeprefix("schema=") for option in options if option.startswith("schema=")]
    schema = schemas[-1] if schemas else "stepwell"
    if not re.fullmatch("[a-z_][a-z0-9_]{0,49}", schema):
        raise InvalidError(
            f"{schema!a} cannot name the schema; use up to 50 lower-case letters, digits and _"
        )
    others = "&".join(option for option in options if not option.startswith("schema="))
    user = re.sub(":.*", "@", credentials)
    harmless = "&".join(option for option in options if not re.match(r"(?i)\w*(password|pwd)=", option))
    shown = f"{scheme}{user}{place}?{harmless}".removesuffix("?")
    return Address(f"{scheme}{credentials}{place}?{others}".removesuffix("?"), schema, shown)
