"""A backend that a setting names, and one that declines some skills."""

import pytest

from storeops import ConfigurationError
from storeops_skills import RetailSettings, retail
from storeops_skills.sql import SqlBackend
from tests.stores import open_store


class WithoutReturns(SqlBackend):
    def declined_skills(self):
        return ["inventory_return"]


class Misspelt(SqlBackend):
    def declined_skills(self):
        return ["inventory_returns"]


def test_the_named_backend_gets_all_but_the_skills_that_it_declines(assistant):
    def skills(**settings):
        return {skill.name for skill in retail(settings=RetailSettings(**settings))(assistant.database).skills}

    assert skills() - skills(backend=f"{__name__}:WithoutReturns") == {"inventory_return"}


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("nowhere:Backend", "STOREOPS_RETAIL__BACKEND"),
        ("math:pi", "a class or a function"),
        ("builtins:id", "needs `products`"),
        (f"{__name__}:Misspelt", "no retail skill"),
    ],
)
def test_a_backend_that_cannot_be_used_is_refused_at_the_start(sqlite_url, name, says):
    with pytest.raises(ConfigurationError, match=says):
        open_store(sqlite_url, packs=[retail(settings=RetailSettings(backend=name))])
