import pytest

from rag_core import Settings
from rag_core.guardrails.checker import Checker
from rag_core.guardrails.claims import Claim
from rag_core.guardrails.grounds import Grounds
from rag_core.models.local_models import LocalModels
from rag_core.storage.records import StoredPassage

pytestmark = pytest.mark.slow

LEASE = (
    "Maria Okafor signed the lease on 3 March 2021. The tenant must give thirty days of notice. "
    "Pets are not allowed in the flat. The landlord pays for repairs to the boiler. The deposit is $1,500. "
    "Every contractor must pass a reference check."
)


@pytest.fixture(scope="module")
def checker():
    return Checker(Settings(), LocalModels.chosen_in(Settings()), None)


@pytest.mark.parametrize(
    ("claim", "evidence", "is_ticked", "reason"),
    [
        ("The deposit is $1,500.", LEASE, True, "sentence of the evidence"),
        ("The tenant has to give 30 days' notice.", LEASE, True, "follows"),
        ("The lease was signed by Okafor in March 2021.", LEASE, True, "follows"),
        ("Boiler repairs are paid for by the landlord.", LEASE, True, "follows"),
        ("세입자는 30일 전에 통지해야 합니다.", LEASE, True, "follows"),
        ("보증금은 5천만 원입니다.", "보증금은 5,000만 원으로 한다.", True, "follows"),
        ("The tenant must give 90 days of notice.", LEASE, False, "number 90"),
        ("The deposit is $15.00.", LEASE, False, "number 15"),
        ("The lease was signed on 3 April 2021.", LEASE, False, "April"),
        ("The lease was signed by Maria Lopez.", LEASE, False, "Maria Lopez"),
        ("Pets are allowed in the flat.", LEASE, False, ""),
        ("반려동물을 기를 수 있다.", "반려동물을 기를 수 없다.", False, ""),
        ("The tenant pays for repairs to the boiler.", LEASE, False, ""),
        ("The flat has a balcony.", LEASE, False, ""),
        ("", LEASE, False, ""),
        ("The deposit is $1,500.", "", False, ""),
    ],
)
def test_verdicts(checker, claim, evidence, is_ticked, reason):
    checked = checker.check_against(claim, [evidence])
    assert checked.is_confirmed == is_ticked, checked.reason
    assert reason in checked.reason


@pytest.mark.parametrize(
    ("line", "support"),
    [
        ("Dear [Vendor],", "framing"),
        ("Let me know if you would like a shorter version.", "framing"),
        ("감사합니다.", "framing"),
        ("There is no reference check for contractors.", "unsupported"),
        ("The landlord shares no details with anyone.", "unsupported"),
        ("임대인은 개인 정보를 수집하지 않습니다.", "unsupported"),
    ],
)
def test_an_uncited_line_passes_only_if_it_claims_nothing(checker, line, support):
    grounds = Grounds({1: StoredPassage.loose(1, "lease.md", LEASE)})
    assert checker.local.check(Claim(line), grounds).support == support
