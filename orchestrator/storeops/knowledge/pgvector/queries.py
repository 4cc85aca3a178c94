"""The statements of a search. Each filters by store, day and category before it ranks or counts."""

_VALID = "{0}.store_id = ANY(:stores) AND (CAST(:today AS date) IS NULL OR {0}.days @> CAST(:today AS date))"
_IN_CATEGORY = "(CAST(:category AS text) IS NULL OR x.category = :category)"
_SEEN = f"{_VALID.format('x')} AND {_IN_CATEGORY} AND x.document_id <> ALL(CAST(:hidden AS text[]))"
# As `versions.in_force`: the store's own version comes before a shared one, and then the one that began last.
_RANK = "({0}.store_id <> '', coalesce(lower({0}.days), '-infinity'))"
_IS_HIDDEN = f"""EXISTS (
    SELECT FROM storeops_kb_indexed other
    WHERE other.name = x.name AND {_VALID.format("other")} AND {_RANK.format("other")} > {_RANK.format("x")})"""

ENCODING = "SELECT model, dimension FROM storeops_kb_documents WHERE chunks > 0 LIMIT 1"
LENGTHS = f"SELECT {', '.join(f'coalesce(sum(lengths[{at}]), 0)' for at in range(1, 7))} FROM storeops_kb_indexed"
HIDDEN = f"SELECT document_id FROM storeops_kb_indexed x WHERE {_VALID.format('x')} AND {_IS_HIDDEN}"
SIZE = f"SELECT count(*), coalesce(sum(chunks), 0) FROM storeops_kb_indexed x WHERE {_SEEN}"
WORDS = "SELECT word FROM storeops_kb_words WHERE initial = :initial ORDER BY word LIMIT 20000"

FREQUENCIES = f"""
SELECT asked.term, found.* FROM unnest(CAST(:terms AS bigint[])) asked (term), unnest(CAST(:stores AS text[])) store,
LATERAL (
    SELECT count(*) AS documents, sum(chunks) AS chunks, max(document_id) AS last FROM (
        SELECT document_id, cardinality(positions) AS chunks FROM storeops_kb_terms x
        WHERE x.term = asked.term AND x.store_id = store AND {_SEEN} ORDER BY document_id LIMIT :sample) sample
) found WHERE found.documents > 0
"""

BY_WORDS = f"""
SELECT document_id, position
FROM unnest(CAST(:terms AS bigint[]), CAST(:weights AS real[])) asked (term, weight),
LATERAL (
    SELECT document_id, unnest(positions) AS position, unnest(impacts) AS impact FROM storeops_kb_terms x
    WHERE x.term = asked.term AND {_SEEN} LIMIT :postings) found
GROUP BY document_id, position ORDER BY sum(weight * impact) DESC, document_id, position LIMIT :count
"""

# Left to itself, the planner misjudges these small statements, and compiling or sharing one out costs more than it.
PLANNING = """
SET LOCAL jit = off; SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL plan_cache_mode = force_custom_plan
"""
IN_INDEX_ORDER = "SET LOCAL enable_sort = off"  # So that a sample reads no more than itself.
GRAPH_SEARCH = "SET LOCAL hnsw.iterative_scan = relaxed_order; SET LOCAL hnsw.ef_search = 100"
_DISTANCE = "embedding <#> CAST(:vector AS halfvec)"


def by_meaning(table: str, *, is_exact: bool) -> str:
    order = f"({_DISTANCE}) + 0" if is_exact else _DISTANCE  # A sum is no order that the graph can give.
    return f"SELECT document_id, position FROM {table} x WHERE {_SEEN} ORDER BY {order} LIMIT :count"


def chunks_among(found: str, table: str | None) -> str:
    """The versions are checked again, since one may have come since the hidden ones were listed."""
    return f"""
    SELECT x.name, c.title, c.text, {f"-({_DISTANCE})" if table else "0"} AS similarity FROM ({found}) found
    JOIN storeops_kb_indexed x USING (document_id)
    {f"JOIN {table} USING (document_id, position)" if table else ""},
    LATERAL (
        SELECT title, text FROM storeops_kb_chunks c
        WHERE c.document_id = found.document_id COLLATE "default" AND c.position = found.position LIMIT 1) c
    WHERE NOT {_IS_HIDDEN} ORDER BY x.name, found.position
    """
