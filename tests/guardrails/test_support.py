import pytest
from rag_core.guardrails.support import check

from rag_core import Settings
from rag_core.models.local_models import Entailer

pytestmark = pytest.mark.slow

LEASE = (
    "Maria Okafor signed the lease on 3 March 2021. The tenant must give thirty days of notice. "
    "Pets are not allowed in the flat. The landlord pays for repairs to the boiler. The deposit is $1,500."
)


@pytest.mark.parametrize(
    ("claim", "evidence", "supported", "reason"),
    [
        ("The deposit is $1,500.", LEASE, True, "sentence of the evidence"),
        ("The tenant has to give 30 days' notice.", LEASE, True, "follows"),
        ("The lease was signed by Okafor in March 2021.", LEASE, True, "follows"),
        ("세입자는 30일 전에 통지해야 합니다.", LEASE, True, "follows"),
        ("보증금은 5천만 원입니다.", "보증금은 5,000만 원으로 한다.", True, "follows"),
        ("The tenant must give 90 days of notice.", LEASE, False, "number 90"),
        ("The deposit is $15.00.", LEASE, False, "number 15"),
        ("The lease was signed on 3 April 2021.", LEASE, False, "April"),
        ("The lease was signed by Maria Lopez.", LEASE, False, "Maria Lopez"),
        ("Pets are allowed in the flat.", LEASE, False, "negation"),
        ("반려동물을 기를 수 있다.", "반려동물을 기를 수 없다.", False, ""),
        ("The tenant pays for repairs to the boiler.", LEASE, False, ""),
        ("The flat has a balcony.", LEASE, False, ""),
        ("", LEASE, False, "empty"),
    ],
)
def test_verdicts(claim, evidence, supported, reason):
    verdict = check(claim, evidence, Entailer(Settings().checker))
    assert verdict.supported == supported, verdict.reason
    assert reason in verdict.reason


@pytest.mark.parametrize(
    ("claim", "supported"),
    [
        ("Boiler repairs are paid for by the landlord.", True),
        ("The tenant pays for repairs to the boiler.", False),
        ("The landlord must give thirty days of notice.", False),
    ],
)
def test_a_long_passage_does_not_let_swapped_roles_through(claim, supported):
    evidence = (
        f"{LEASE} The garden is shared with the flat above. Bins are emptied on Mondays. Keys are kept by the agent."
    )
    assert check(claim, evidence, Entailer(Settings().checker)).supported == supported
