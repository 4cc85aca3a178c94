"""The retail rules' thresholds, from arguments or from STOREOPS_RETAIL__* variables."""

from decimal import Decimal

from pydantic import Field, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict


class RetailSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="STOREOPS_RETAIL__", env_ignore_empty=True, frozen=True)

    backend: str = Field("", description="`MODULE:NAME` of what makes a backend from the database, if not the default.")
    page_size: PositiveInt = Field(20, description="Items in a long result.")
    date_rows: PositiveInt = Field(62, description="Days, weeks or months in one table or chart of figures.")
    expiring_days: PositiveInt = Field(7, description='How far ahead "expiring" looks.')
    sales_days: PositiveInt = Field(30, description="The period of a sales question that names none.")
    ranking_size: PositiveInt = Field(5, description="Products in a ranking that names no number.")
    cover_window_days: PositiveInt = Field(30, description="The days of sales behind days of cover.")
    overstock_days: PositiveInt = Field(90, description="Days of cover that count as overstock.")
    loss_approval_cost: Decimal = Field(Decimal(500), ge=0, description="A loss over this, at cost, needs approval.")
    price_approval_share: Decimal = Field(Decimal("0.3"), ge=0, description="A price move over this needs approval.")
    price_window_hours: PositiveInt = Field(24, description="That move is measured from the price this long ago.")
    order_days: PositiveInt = Field(7, description="The days after its delivery that a suggested order covers.")
    lead_days: int = Field(2, ge=0, description="The lead time of a product that has none, and of a transfer.")
    movement_days: PositiveInt = Field(30, description="The period of a question on movements that names no product.")
    free_approval_cost: Decimal = Field(Decimal(500), ge=0, description="Free goods over this, at cost, need approval.")
    price_days_ahead: PositiveInt = Field(730, description="How far ahead a price or a promotion may start or end.")
    max_quantity: PositiveInt = Field(1_000_000, description="Base units in one line of a change.")
    max_price: PositiveInt = Field(10_000_000, description="The highest price that can be set.")
    max_lines: PositiveInt = Field(200, description="Lines in one change.")
