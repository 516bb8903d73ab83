"""Who may sign in after a restore. Going back to older documents must not let back in someone who was shut out."""

import secrets

from rag_core.library.removing import erase_account
from rag_core.messages import listed, say
from rag_core.schemas import Notice
from rag_core.storage.access_copy import AccessCopy, write_access
from rag_core.storage.account_rows import AccountRows
from rag_core.storage.store import Store
from rag_core.storage.token_rows import TokenRows

NO_ACCESS = AccessCopy([], [], [])
_MOST_NAMED = 50


def settle_access(backup: Store, current: AccessCopy | None) -> list[Notice]:
    """Changes the unpacked backup, and says what was done. `current` is None if the old catalog cannot be read."""
    rows, notices = AccountRows(backup.database), []
    saved = rows.all()
    if current is None:
        # Nothing says which tokens were withdrawn since, and the secret that signed them is still there.
        TokenRows(backup.database).withdraw()
        for name in saved:
            rows.change(name, stamp=secrets.token_hex(16))
        notices.append(Notice(code="tokens_ended", message=say("backups.tokens_ended")))
    elif current.accounts:
        # A private collection's name is never used twice, so it tells a person from a later one of the same name.
        still_here = {account["private_collection"] for account in current.accounts}
        removed = [account for account in saved.values() if account.private_collection not in still_here]
        for account in removed:
            erase_account(backup, account)
        notices.append(Notice(code="access_kept", message=say("backups.access_kept")))
        if removed:
            names = listed([account.name for account in removed], "en", _MOST_NAMED)
            notices.append(Notice(code="accounts_left_out", message=say("backups.accounts_left_out", names=names)))
    if current:
        write_access(backup.database, current)
    if saved and not (current and current.accounts):
        names = listed(list(saved), "en", _MOST_NAMED)
        notices.append(Notice(code="accounts_restored", message=say("backups.accounts_restored", names=names)))
    return notices
