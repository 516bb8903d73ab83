"""Signing in through an OpenID Connect provider: the code flow with PKCE, by Authlib."""

import json
import secrets
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from rag_core.access.permissions import group_name
from rag_core.settings import Settings, is_loopback

_SECONDS = 20


class Vouched(NamedTuple):
    identity: str
    name: str
    groups: list[str]


async def begin(settings: Settings, callback: str) -> tuple[str, dict[str, str]]:
    """The provider's address, and what the browser must bring back."""
    attempt = await _client(settings).create_authorization_url(callback)
    return attempt.pop("url"), attempt | {"callback": callback}


async def finish(settings: Settings, attempt: dict[str, str], reply: dict[str, str]) -> Vouched:
    """Authlib checks the signature, issuer, audience, nonce and times of the provider's word."""
    if "code" not in reply or not secrets.compare_digest(reply.get("state", "").encode(), attempt["state"].encode()):
        raise ValueError("the reply is not to this browser's request")
    client = _client(settings)
    token = await client.fetch_access_token(
        attempt["callback"], code=reply["code"], code_verifier=attempt["code_verifier"]
    )
    claims = token["userinfo"] = await client.parse_id_token(token, attempt["nonce"])
    if settings.oidc_groups_claim not in claims and "userinfo_endpoint" in client.server_metadata:
        claims = {**await client.userinfo(token=token), **claims}  # in the code flow, a provider may keep them there
    claimed = claims.get(settings.oidc_groups_claim) or []
    names = claimed if isinstance(claimed, list) else [claimed]
    groups = sorted({group_name(each) for each in names if isinstance(each, str) and each.strip()})
    name = claims.get("preferred_username") or claims.get("email") or claims["sub"]
    return Vouched(json.dumps([claims["iss"], claims["sub"]]), str(name), groups)


@lru_cache(maxsize=1)
def _client(settings: Settings) -> Any:
    """Kept, since it remembers the provider's addresses and keys."""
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
            "timeout": _SECONDS,
            "trust_env": not is_loopback(urlsplit(issuer).hostname or ""),
        },
    )
