"""Who a provider's word admits. tests/browser/test_at_work.py signs in through a real one."""

import pytest

from rag_core import Settings
from rag_core.server.access.accounts import Accounts
from rag_core.server.api import open_id
from tests.server.access.secrets_kept import PASSWORD
from tests.servers import free_port

GOOGLE, OTHER = "https://accounts.google.com", "https://id.example.org"


def test_the_app_does_not_start_with_a_provider_that_admits_everyone(library, process):
    Accounts(library).set("ann", PASSWORD)
    done = process("serve", "--port", free_port(), FOOTNOTE_OIDC_ISSUER=OTHER, FOOTNOTE_OIDC_CLIENT_ID="footnote")
    assert done.returncode == 1 and "FOOTNOTE_OIDC_ANYONE" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("claims", "is_admitted"),
    [
        ({"iss": OTHER, "email": "di@Example.org", "email_verified": True}, True),
        ({"iss": OTHER, "email": "di@example.org", "email_verified": "false"}, False),
        ({"iss": OTHER, "email": "di@example.org"}, False),
        ({"iss": OTHER, "email": "di@not-example.org", "email_verified": True}, False),
        ({"iss": OTHER, "email": "di@example.org", "xms_edov": True}, True),
        ({"iss": OTHER, "hd": "example.org"}, False),
        ({"iss": GOOGLE, "email": "di@example.org", "email_verified": True, "hd": "example.org"}, True),
        ({"iss": GOOGLE, "email": "di@example.org", "email_verified": True}, False),
    ],
)
def test_a_domain_admits_only_those_whom_the_provider_verified(claims, is_admitted):
    person = open_id.Vouched("id", "di", [], open_id.domain_of(claims), lacks_groups=False)
    assert (open_id.why_not_admitted(Settings(oidc_required_domain="example.org"), person) is None) == is_admitted
