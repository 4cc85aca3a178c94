from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from storeops.cli import storeops
from storeops.cli.doctor import doctor
from storeops.core.settings import Settings
from storeops.core.settings.messages import NotifySettings
from storeops.messages.notifier import Message, notifier_from
from storeops.messages.outbox import Outbox
from storeops.storage.database import Database
from storeops.storage.migrate import ensure_current, upgrade
from storeops_migrations import VERSION_TABLE
from tests.chat_server import fails, says, starts
from tests.conftest import scratch_database
from tests.local_http import Answer, local_server
from tests.messages.test_notifiers import mail_server, message, smtp

KEY = "sk-0123456789abcdef"


@pytest.fixture
def server():
    with local_server() as server:
        yield server


def opened(url):
    database, settings = Database(url), Settings()
    ensure_current(database)
    outbox = Outbox(database, notifier_from(settings.notify), settings.notify)
    return SimpleNamespace(settings=settings, database=database, outbox=outbox)


def examine(url, **variables):
    env = {f"STOREOPS_{name}": value for name, value in ({"LLM__MODEL": "m"} | variables).items()}
    result = CliRunner().invoke(doctor, obj=lambda: opened(url), env=env, catch_exceptions=False)
    marks = {line.split()[1]: line.split()[0] for line in result.output.splitlines()}
    return result, marks


def test_a_new_database_with_nothing_optional_is_healthy(sqlite_url):
    result, marks = examine(sqlite_url)
    assert result.exit_code == 0
    assert marks == {"database": "ok", "llm": "off", "backup_llm": "off", "embedding": "off", "outbox": "ok"}


def test_services_are_checked_even_when_the_database_is_down(server, tmp_path):
    vectors = Answer({"data": [{"index": 0, "embedding": [0.6, 0.8]}]})
    server.respond = lambda request: vectors if "embeddings" in request.target else says(starts("weather"))
    urls = {"LLM__BASE_URL": server.url, "EMBEDDING__BASE_URL": server.url, "EMBEDDING__MODEL": "e"}
    result, marks = examine(f"sqlite:///{tmp_path}/absent/store.db", **urls)
    assert (result.exit_code, marks["database"], marks["llm"], marks["embedding"]) == (1, "FIX", "ok", "ok")


def test_a_bad_setting_is_named_once_and_not_blamed_on_the_database(sqlite_url):
    result = CliRunner().invoke(storeops, ["--db", sqlite_url, "doctor"], env={"STOREOPS_CLASSIFIER": "magic"})
    assert (result.exit_code, result.output.count("STOREOPS_CLASSIFIER"), "database" in result.output) == (1, 1, False)


def test_an_old_revision_says_how_to_upgrade(sqlite_url):
    with opened(sqlite_url).database.statement() as connection:
        connection.exec_driver_sql(f"UPDATE {VERSION_TABLE} SET version_num = 'old'")
    assert "storeops db upgrade" in examine(sqlite_url)[0].output


@pytest.mark.parametrize(("status", "advice"), [(401, "API_KEY"), (400, "unknown model")])
def test_a_failing_model_says_what_to_fix_without_the_key(server, sqlite_url, status, advice):
    server.script(fails(status, message=f"unknown model for {KEY}"))
    result, marks = examine(sqlite_url, LLM__BASE_URL=server.url, LLM__API_KEY=KEY)
    assert (result.exit_code, marks["llm"]) == (1, "FIX")
    assert advice in result.output and KEY not in result.output


def test_a_failed_message_is_shown(server, sqlite_url, monkeypatch):
    server.script(Answer({"errcode": 93000}))
    monkeypatch.setenv("STOREOPS_NOTIFY__WECOM_URL", server.url)
    parts = opened(sqlite_url)
    with parts.database.transaction() as connection:
        parts.outbox.queue(connection, "t", [Message(user_id="u", name="U", store_id="S", subject="s", text="t")])
    parts.outbox.flush()
    result, marks = examine(sqlite_url)
    assert marks["outbox"] == "FIX" and "93000" in result.output


@pytest.mark.filterwarnings("ignore:Requiring AUTH")
def test_mail_that_needs_a_login_is_kept_until_the_settings_are_right(sqlite_url):
    database, hasty = opened(sqlite_url).database, NotifySettings(attempts=1, lease_seconds=1e-6)

    def examine_mail(port):
        usual = {"HOST": "127.0.0.1", "PORT": str(port), "SECURITY": "none", "FROM": "ops@example.com"}
        return examine(sqlite_url, **{f"NOTIFY__SMTP_{name}": value for name, value in usual.items()})

    with mail_server(auth_required=True, auth_require_tls=False) as (_, port):
        result, marks = examine_mail(port)
        assert marks["mail"] == "FIX" and "530. Check SMTP_USER" in result.output
        outbox = Outbox(database, smtp(port), hasty)
        with database.transaction() as connection:
            outbox.queue(connection, "t", [message()])
        assert [outbox.flush().waiting for _ in range(2)] == [1, 1]
    with mail_server() as (mailbox, port):
        assert Outbox(database, smtp(port), hasty).flush().sent == 1
        assert examine_mail(port)[0].exit_code == 0
    assert len(mailbox.envelopes) == 1


def test_mariadb_tables_that_ignore_trailing_spaces_are_named_until_upgraded():
    with scratch_database("mariadb") as url:
        database = opened(url).database
        with database.statement() as connection:
            connection.exec_driver_sql("ALTER TABLE storeops_log CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_bin")
        assert "storeops db upgrade" in examine(url)[0].output
        upgrade(database)
        assert examine(url)[0].exit_code == 0
