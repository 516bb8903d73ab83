"""Signing in through an OpenID Connect provider: the code flow with PKCE, by Authlib."""

import json
import logging
import secrets
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple
from urllib.parse import urljoin, urlsplit

from rag_core.errors import SettingsError
from rag_core.messages import say
from rag_core.server.access.permissions import group_name
from rag_core.settings import Settings, is_loopback

_TIMEOUT_SECONDS = 20
_GOOGLE = ("https://accounts.google.com", "accounts.google.com")
logger = logging.getLogger(__name__)


class Vouched(NamedTuple):
    identity: str
    name: str
    groups: list[str]
    domain: str | None
    """The domain of the person's organisation or email address, if the provider has verified it."""
    lacks_groups: bool
    """True if the person has more groups than the provider would list."""


def check_who_may_sign_in(settings: Settings) -> None:
    """Requires the settings to say who may sign in, since a provider may know the whole world, as Google does."""
    if settings.oidc_issuer and not (
        settings.oidc_required_group or settings.oidc_required_domain or settings.oidc_anyone
    ):
        raise SettingsError(say("access.provider_needs_a_limit"))


def why_not_admitted(
    settings: Settings, person: Vouched
) -> Literal["not_in_domain", "not_in_group", "too_many_groups"] | None:
    domains = (settings.oidc_required_domain or "").lower().replace(",", " ").replace("@", "").split()
    if settings.oidc_required_domain and person.domain not in domains:
        return "not_in_domain"
    if settings.oidc_required_group and group_name(settings.oidc_required_group) not in person.groups:
        return "too_many_groups" if person.lacks_groups else "not_in_group"
    return None


async def begin(settings: Settings, callback: str) -> tuple[str, dict[str, str]]:
    """Returns the provider's sign-in address, and the values that the browser must bring back."""
    attempt = await _client(settings).create_authorization_url(callback)
    return attempt.pop("url"), attempt | {"callback": callback}


async def finish(settings: Settings, attempt: dict[str, str], reply: dict[str, str]) -> Vouched:
    """Completes a sign-in. Authlib checks the signature, issuer, audience, nonce and times of the ID token."""
    if "code" not in reply or not secrets.compare_digest(reply.get("state", "").encode(), attempt["state"].encode()):
        raise ValueError("the reply is not to this browser's request")
    client = _client(settings)
    token = await client.fetch_access_token(
        attempt["callback"], code=reply["code"], code_verifier=attempt["code_verifier"]
    )
    claims = token["userinfo"] = await client.parse_id_token(token, attempt["nonce"])
    if not {settings.oidc_groups_claim, "email"} <= claims.keys() and "userinfo_endpoint" in client.server_metadata:
        claims = {**await client.userinfo(token=token), **claims}  # in the code flow, a provider may keep them there
    claimed = claims.get(settings.oidc_groups_claim) or []
    is_overage = not claimed and (settings.oidc_groups_claim in claims.get("_claim_names", {}) or "hasgroups" in claims)
    if is_overage:
        claimed = await _groups_from_graph(client, token)
    names = claimed if isinstance(claimed, list) else [claimed]
    groups = sorted({group_name(name) for name in names if isinstance(name, str) and name.strip()})
    name = claims.get("preferred_username") or _verified_address(claims) or claims["sub"]
    identity = json.dumps([claims["iss"], claims["sub"]])
    return Vouched(identity, str(name), groups, domain_of(claims), lacks_groups=is_overage and not groups)


def domain_of(claims: Mapping[str, Any]) -> str | None:
    """Returns the person's verified domain, or None.

    For Google only `hd` counts: it also verifies a private account's address, which its owner keeps after leaving.
    """
    if claims["iss"] in _GOOGLE:
        return str(claims.get("hd", "")).lower() or None
    return _verified_address(claims).rpartition("@")[2].lower() or None


def _verified_address(claims: Mapping[str, Any]) -> str:
    """Returns the email address if the provider has verified it, and otherwise an empty string.

    Entra has `xms_edov` in place of the standard claim. Some providers send either as text.
    """
    is_verified = any(str(claims.get(name)).lower() in ("true", "1") for name in ("email_verified", "xms_edov"))
    return str(claims.get("email") or "") if is_verified else ""


async def _groups_from_graph(client: Any, token: dict[str, Any]) -> list[str]:
    """Fetches the groups from Microsoft Graph, which also serves the user info. Past 200 groups, Entra lists none."""
    address = urljoin(client.server_metadata.get("userinfo_endpoint", ""), "/v1.0/me/getMemberObjects")
    try:
        reply = await client.post(address, token=token, json={"securityEnabledOnly": False})
        return list(reply.raise_for_status().json()["value"])
    except Exception:  # the person then has no groups, and is told why if that keeps them out
        logger.exception("the groups could not be fetched")
        return []


@lru_cache(maxsize=1)
def _client(settings: Settings) -> Any:
    """The client is cached, since it remembers the provider's addresses and keys."""
    from authlib.integrations.starlette_client import OAuth

    issuer, secret = settings.oidc_issuer or "", settings.oidc_client_secret
    scopes = dict.fromkeys(["openid", *settings.oidc_scopes.replace(",", " ").split()])
    return OAuth().register(
        "provider",
        client_id=settings.oidc_client_id,
        client_secret=secret and secret.get_secret_value(),
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": " ".join(scopes),
            "code_challenge_method": "S256",
            "timeout": _TIMEOUT_SECONDS,
            "trust_env": not is_loopback(urlsplit(issuer).hostname or ""),
        },
    )
