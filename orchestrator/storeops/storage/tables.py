"""The engine's tables. The log is the truth; the others hold work that is waiting."""

from sqlalchemy import Column, Index, Integer, MetaData, String, text

from storeops.storage.columns import Id, LongText, Serial, Stamp, prefixed_table

metadata = MetaData()

Token = String(40)
Word = String(24)

log = prefixed_table(
    "log",
    metadata,
    Column("id", Serial, primary_key=True),
    # One chain for each user, store and conversation. Taking its next `seq` is the compare-and-set.
    Column("chain", Token, nullable=False),
    Column("seq", Integer, nullable=False),
    Column("kind", Word, nullable=False),
    Column("turn_id", Token, nullable=False),
    Column("at", Stamp, nullable=False),
    Column("conversation_id", Id, nullable=False),
    Column("user_id", Id, nullable=False),
    Column("store_id", Id, nullable=False),
    Column("skill", Id),
    Column("outcome", Word),
    Column("request_key", Token),
    Column("subjects", LongText, nullable=False),
    Column("body", LongText, nullable=False),
    Column("memory", LongText, nullable=False),
    Column("key_id", Word, nullable=False),
    Column("digest", String(64), nullable=False),
    Index("storeops_log_chain", "chain", "seq", unique=True),
    Index(
        "storeops_log_request",
        "request_key",
        unique=True,
        sqlite_where=text("request_key IS NOT NULL"),
        postgresql_where=text("request_key IS NOT NULL"),
    ),
    Index("storeops_log_turn", "turn_id"),
    Index("storeops_log_at", "at"),
    Index("storeops_log_user", "user_id", "at"),
    Index("storeops_log_store", "store_id", "at"),
    # A common skill and a common outcome may never meet. Each index holds the other, to learn that by itself.
    Index("storeops_log_skill", "skill", "at", "id", "outcome"),
    Index("storeops_log_outcome", "outcome", "at", "id", "skill"),
)

log_subjects = prefixed_table(
    "log_subjects",
    metadata,
    Column("subject", Id, primary_key=True),
    Column("at", Stamp, primary_key=True),
    Column("turn_id", Token, primary_key=True),
)

prompts = prefixed_table(
    "prompts", metadata, Column("digest", String(64), primary_key=True), Column("text", LongText, nullable=False)
)

leases = prefixed_table(
    "leases", metadata, Column("chain", Token, primary_key=True), Column("expires_at", Stamp, nullable=False)
)

approvals = prefixed_table(
    "approvals",
    metadata,
    Column("id", Token, primary_key=True),
    Column("store_id", Id, nullable=False),
    Column("status", Word, nullable=False),
    Column("expires_at", Stamp, nullable=False),
    Column("body", LongText, nullable=False),
    Column("decided_by", Id),
    Column("write_key", Id),
    Column("user_id", Id),
    Column("deciding_store", Id),
    Column("added_at", Stamp),
    Index("storeops_approvals_waiting", "store_id", "status", "expires_at"),
    Index("storeops_approvals_user", "user_id", "expires_at"),
    Index("storeops_approvals_deciding", "deciding_store", "status", "expires_at"),
)

history = prefixed_table(
    "history",
    metadata,
    Column("turn_id", Token, primary_key=True),
    Column("store_id", Id, nullable=False),
    Column("at", Stamp, nullable=False),
    Column("logged_at", Stamp, nullable=False),
    Column("body", LongText, nullable=False),
    Column("user_id", Id),
    Column("job", Id),
    Column("effect", LongText),
    # Setting this is the compare-and-set that lets a change be undone or corrected once.
    Column("revised_by", Token),
    Column("write_key", Id),
    Index("storeops_history_store", "store_id", "at"),
    Index("storeops_history_user", "user_id", "store_id", "at"),
)

tickets = prefixed_table(
    "tickets",
    metadata,
    Column("id", Token, primary_key=True),
    Column("store_id", Id, nullable=False),
    Column("user_id", Id, nullable=False),
    Column("turn_id", Token, nullable=False),
    Column("opened_at", Stamp, nullable=False),
    Column("reason", Id, nullable=False),
    Column("text", LongText, nullable=False),
    Column("closed_by", Id),
    Column("call_back", LongText),
    Index("storeops_tickets_store", "store_id", "opened_at"),
    Index("storeops_tickets_user", "user_id", "opened_at"),
)

outbox = prefixed_table(
    "outbox",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("turn_id", Token, nullable=False),
    Column("body", LongText, nullable=False),
    Column("status", Word, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("due_at", Stamp, nullable=False),
    Column("error", LongText),
    Index("storeops_outbox_due", "status", "due_at"),
)

examples = prefixed_table(
    "examples",
    metadata,
    Column("turn_id", Token, primary_key=True),
    Column("intent", Id, nullable=False),
    Column("pattern", LongText, nullable=False),
    Column("reviewed_by", Id, nullable=False),
    Column("reviewed_at", Stamp, nullable=False),
    # The turn as it was asked, so that its eval case outlives the pruning of the log.
    Column("text", LongText, nullable=False),
    Column("user_id", Id, nullable=False),
    Column("store_id", Id, nullable=False),
    Column("now", Id, nullable=False),
    # A line of an examples file. Empty if the review teaches the intent alone, and NULL if 0.1.0 stored it.
    Column("marked", LongText),
)
