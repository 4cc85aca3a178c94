"""Signing in, silence, and choosing the backend by a setting."""

import logging
import os
import socket
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest
from pydantic import SecretStr

from storeops import ConfigurationError, ToolError, ToolTimeout
from storeops_skills.records import Product
from storeops_tryton import TrytonBackend
from tests.stores import talk
from tests.tryton.conftest import call_in, open_shop
from tests.tryton.server import PASSWORD, Trytond

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "tryton_shop"


def test_a_product_has_its_pack_barcode_supplier_and_cost(backend, tryton):
    soda = {"sku": "D001", "name": "Lemon Soda", "category": "Drinks", "barcode": "2000000000015"}

    assert backend.products(call_in(tryton), ["D001", "none"]) == [
        Product(**soda, packs={"case": 24}, supplier="Fizzvale", lead_days=3)
    ]
    assert backend.costs(call_in(tryton), ["D001"]) == {"D001": Decimal("2.40")}


def test_an_archived_product_is_known_only_by_its_sku(backend, tryton):
    tryton.sql("UPDATE product_product SET active = 0 WHERE code = 'D002'")

    assert "D002" not in [product.sku for product in backend.products(call_in(tryton))]
    assert [product.name for product in backend.products(call_in(tryton), ["D002"])] == ["Orange Juice"]


def test_overstock_has_the_unsold_first_and_then_the_slowest(backend, tryton):
    call = call_in(tryton)
    slow = backend.overstock(call, None, call.today.replace(year=2020, day=1), 1, 10)

    assert [each.sku for each in slow.items] == ["F001", "M002", "D001", "D002", "M001"]


def test_a_store_with_no_warehouse_is_an_error_and_not_empty(backend, tryton):
    with pytest.raises(ToolError, match="one warehouse with the code S09"):
        backend.stock(call_in(tryton), ["S09"], ["D001"])


def test_a_session_that_has_ended_is_renewed(backend, tryton):
    before = backend.costs(call_in(tryton), ["D001"])
    assert len(tryton.sql("DELETE FROM ir_session RETURNING id")) == 1

    assert backend.costs(call_in(tryton), ["D001"]) == before
    assert len(tryton.sql("SELECT id FROM ir_session")) == 1


def test_a_wrong_password_is_named_as_the_cause_and_shown_nowhere(tryton, sqlite_url, caplog):
    caplog.set_level(logging.DEBUG)
    settings = tryton.settings.model_copy(update={"password": SecretStr("not-this-one")})
    with open_shop(sqlite_url, tryton, settings) as (shop, backend):
        reply = talk(shop, "how much lemon soda do we have?")
        with pytest.raises(ToolError, match="did not accept"):
            backend.products(call_in(tryton))

    assert reply.outcome == "failed"
    assert "not-this-one" not in reply.model_dump_json() + caplog.text + repr(settings)


def test_a_server_that_never_answers_is_given_up_at_the_deadline(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listening:
        silent = Trytond(tmp_path, listening.getsockname()[1])
        with closing(TrytonBackend("sqlite://", silent.settings)) as backend, pytest.raises(ToolError) as raised:
            backend.products(replace(call_in(silent), deadline=time.monotonic() + 0.5))

    assert isinstance(raised.value, ToolTimeout) or "ConnectTimeout" in str(raised.value)


def test_a_missing_setting_is_named():
    with pytest.raises(ConfigurationError, match="STOREOPS_TRYTON__URL"):
        TrytonBackend("sqlite://")


def test_the_command_line_runs_on_tryton_by_its_settings(tryton, sqlite_url):
    variables = {"URL": tryton.url, "DATABASE": "shop", "USER": "storeops", "PASSWORD": PASSWORD}
    environment = os.environ | {f"STOREOPS_TRYTON__{name}": value for name, value in variables.items()}
    environment |= {"STOREOPS_RETAIL__BACKEND": "storeops_tryton:TrytonBackend", "STOREOPS_DB": sqlite_url}
    environment["STOREOPS_TOOLS__DEADLINE_SECONDS"] = "120"

    def run(*words):
        done = subprocess.run(
            [sys.executable, "-m", "storeops", *words], env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("import", EXAMPLE / "people")

    assert "100" in run("ask", "--user", "clerk", "--store", "S01", "how much lemon soda do we have?")
