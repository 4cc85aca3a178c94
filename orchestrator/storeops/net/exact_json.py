"""JSON for a host's services, in which a decimal never passes through a float."""

import json
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, TypeAdapter
from pydantic_core import to_jsonable_python

from storeops.core.errors import ConfigurationError

Schema = Mapping[str, Any]

_ANYTHING: TypeAdapter[Any] = TypeAdapter(Any)
_DECIMAL = TypeAdapter(Decimal)
_TAG = "$decimal"


def loads(text: str | bytes) -> Any:
    return json.loads(text, parse_float=Decimal, parse_constant=_DECIMAL.validate_python)


def dumps(value: Any) -> str:
    """Like `json.dumps`, which cannot write a Decimal as a number."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{json.dumps(key)}:{dumps(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(dumps, value)) + "]"
    return digits(value) if isinstance(value, Decimal) else json.dumps(value, allow_nan=False)


def digits(value: Decimal) -> str:
    """Never in exponent form. Raises ValueError for NaN and infinity."""
    return format(_DECIMAL.validate_python(value), "f")


def plain(value: Any, decimal: Callable[[Decimal], Any]) -> Any:
    """Models, dates and enums as JSON values, and each decimal as `decimal` renders it."""

    def walk(item: Any) -> Any:
        if isinstance(item, Mapping):
            return {str(to_jsonable_python(key)): walk(inner) for key, inner in item.items()}
        if isinstance(item, list | tuple | set | frozenset):
            return [walk(inner) for inner in item]
        if isinstance(item, float):
            return _DECIMAL.validate_python(item)  # A schema's bounds are decimals, so this must be one.
        return decimal(item) if isinstance(item, Decimal) else to_jsonable_python(item)

    return walk(_ANYTHING.dump_python(value, by_alias=True))


def checker(name: str, schema: Schema) -> Callable[[Any], None]:
    """A prebuilt validator. Its ValueError names the rule that was broken, and no value."""
    from jsonschema import Draft202012Validator, SchemaError, validators
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    base = validators.validator_for(schema, default=Draft202012Validator)
    try:
        base.check_schema(dict(schema))
    except SchemaError as error:
        raise ConfigurationError(f"A schema of {name} is not valid: {error.message}") from None
    kind = validators.extend(base, type_checker=base.TYPE_CHECKER.redefine("integer", _is_integer))  # type: ignore[no-untyped-call]
    # With a registry of its own, a $ref is never fetched from the network.
    validator = kind(loads(json.dumps(schema)), registry=Registry(), format_checker=base.FORMAT_CHECKER)

    def check(value: Any) -> None:
        try:
            fault = next(validator.iter_errors(value), None)
        except (Unresolvable, ArithmeticError) as error:
            raise ValueError(f"the schema cannot be applied ({type(error).__name__})") from None
        if fault:
            raise ValueError(f"the rule {'.'.join(map(str, fault.absolute_schema_path))} is not met")

    return check


def adapter(check: Callable[[Any], None]) -> TypeAdapter[Any]:
    """A tool's `output`. The engine stores results as JSON, so decimals are tagged to come back as such."""

    def validate(value: Any) -> Any:
        value = _untagged(value)
        check(value)
        return value

    def serialise(value: Any) -> Any:
        return plain(value, lambda number: {_TAG: str(number)})

    return TypeAdapter(Annotated[Any, PlainValidator(validate), PlainSerializer(serialise)])


def _untagged(value: Any) -> Any:
    if isinstance(value, list):
        return [_untagged(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {_TAG}:
        return _DECIMAL.validate_python(value[_TAG])
    return {key: _untagged(item) for key, item in value.items()}


def _is_integer(_checker: object, value: object) -> bool:
    return value == value.to_integral_value() if isinstance(value, Decimal) else type(value) is int
