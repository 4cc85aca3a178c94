"""Which modules are public, and whether a piece of code keeps to them."""

import ast
from importlib import import_module

PUBLIC_MODULES = (
    "storeops",
    "storeops.evals",
    "storeops.rest",
    "storeops.search",
    "storeops.slots",
    "storeops.sql",
    "storeops.testing",
    "storeops.web",
    "storeops_skills",
    "storeops_skills.backends",
    "storeops_skills.conformance",
    "storeops_skills.demo",
    "storeops_skills.exchange",
    "storeops_skills.price_plans",
    "storeops_skills.queries",
    "storeops_skills.records",
    "storeops_skills.sql",
    "storeops_tryton",
)


def private_imports(source):
    """The dotted names that this code imports from storeops or its pack, and should not."""
    imported = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            imported += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            imported += [f"{node.module}.{alias.name}" for alias in node.names]
    return [name for name in imported if name.startswith("storeops") and not _is_public(name)]


def _is_public(dotted):
    module, _, name = dotted.rpartition(".")
    return dotted in PUBLIC_MODULES or (module in PUBLIC_MODULES and name in import_module(module).__all__)
