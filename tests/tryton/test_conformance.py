from storeops_skills.conformance import check_backend
from tests.processes import PATIENCE_SECONDS
from tests.tryton.conftest import staff_of


def test_the_backend_passes_the_conformance_suite(backend, tryton):
    report = check_backend(backend, staff_of(tryton)[0], seconds=PATIENCE_SECONDS)

    assert report.passed, str(report)
    assert {"Inventory.move_stock", "Ledger.move_stock"} <= {finding.subject for finding in report.findings}
