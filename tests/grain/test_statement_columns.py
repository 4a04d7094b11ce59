"""Which of a statement's columns is the amount, the ticket and the quantity."""

import pytest

from tests.grain.cases import CONTRACT, ROUNDING, D, causes, check_folder, errors, rule, value, warnings
from tests.grain.tables import HEADINGS, LOADS, RECONCILED, STATEMENT, TERMS, TICKETS, check, outcome

ROWS = [line.split(",") for line in LOADS.splitlines()]


def laid_out(headings, cells, *closing):
    """`cells` gives a load's last cells from its gross, deductions and net."""
    lines = [",".join([*row[:4], *map(str, cells(D(row[4]) + D(row[5]), row[4], row[5]))]) for row in ROWS]
    return "\n".join([f"Ticket,Contract,Net Bu,Price,{headings}", *lines, *closing]) + "\n"


@pytest.mark.parametrize(
    "headings",
    ["Amount,Deductions,Net", "Total,Deductions,Net", "Amount,Discounts,Payment", "Amount,Drying,Total"],
)
def test_the_amount_is_the_column_that_the_deductions_have_come_off(headings):
    statement = laid_out(headings, lambda *cells: cells, "Total,,,,9750.00,275.00,9475.00")
    assert outcome(check(statement)) == RECONCILED


@pytest.mark.parametrize("gross", ["Gross Amount", "Amount"])
def test_with_no_net_column_a_line_pays_its_gross_less_its_deductions(gross):
    closing = ("Total,,,,9750.00,275.00", "Net payable,,,,9475.00,")
    assert outcome(check(laid_out(f"{gross},Deductions", lambda *cells: cells[:2], *closing))) == RECONCILED


def test_two_amounts_that_arithmetic_cannot_tell_apart_are_refused_until_one_is_named():
    statement = laid_out("Amount,Payment", lambda _gross, _deductions, net: (D(net) - 50, net))
    (message,) = errors(check(statement))
    assert message.startswith("statement.csv:1: 'Amount' or 'Payment' could be the amount paid")
    assert outcome(check(statement, terms=TERMS + '[columns.statement]\namount = "Payment"\n')) == RECONCILED


def test_a_bare_net_before_the_price_is_the_quantity():
    assert outcome(check(STATEMENT.replace("Net Bu", "Net").replace("Amount", "Total"))) == RECONCILED


@pytest.mark.parametrize("printed", ["-90.00", "90.00"])
def test_a_premium_is_known_by_arithmetic_however_it_is_signed(printed):
    terms = (
        ROUNDING + CONTRACT + rule("protein", "per-unit", reading='"protein"', tiers="[{over=14,rate=-1}]")
    )
    statement = f"Ticket,Net Bu,Price,Deductions,Amount\n1,1000,4.00,{printed},4090.00\nTotal,,,,4090.00\n"
    assert outcome(check_folder(terms, None, statement)) == RECONCILED


@pytest.mark.parametrize(("heading", "unit"), [("Net MT", "tonne"), ("Net Cwt", "cwt")])
def test_a_quantity_in_another_unit_is_refused(heading, unit):
    statement = STATEMENT.replace("Net Bu", heading)
    (message,) = errors(check(statement))
    assert f'set unit = "{unit}"' in message
    assert outcome(check(statement, terms=TERMS + '[columns.statement]\nquantity = "-"\n')) == RECONCILED


def test_a_price_by_the_tonne_is_not_taken_for_a_bushel_s():
    terms, tickets = ROUNDING + CONTRACT.replace("4.00", "700"), "Ticket,Net Kg\n1,42000\n"
    (message,) = errors(check_folder(terms, tickets, commodity="canola"))
    assert 'set unit = "tonne"' in message
    result = check_folder(terms, tickets, commodity="canola", top='unit = "tonne"')
    assert value(result, "net_settlement") == 29400


def with_own_numbers(table, heading):
    header, *rows = table.splitlines()
    numbered = [f"{9000 + n},{row}" if row[0].isdigit() else f",{row}" for n, row in enumerate(rows)]
    return "\n".join([header.replace("Ticket", f"Ticket,{heading}"), *numbered]) + "\n"


@pytest.mark.parametrize(
    "tables",
    [
        {"statement": with_own_numbers(STATEMENT, "Del Ticket")},
        {"statement": with_own_numbers(STATEMENT, "Your Ref")},
        {"tickets": with_own_numbers(TICKETS, "Receipt")},
    ],
)
def test_loads_are_matched_by_the_numbers_that_agree(tables):
    result = check(**tables)
    assert outcome(result) == RECONCILED
    assert "loads are matched by" in warnings(result)


def test_a_statement_that_matches_no_ticket_is_refused():
    (message,) = errors(check(tickets=TICKETS.replace("\n10", "\n70")))
    assert message.startswith("statement.csv:1: no number under 'Ticket' is that of a ticket on file")


@pytest.mark.parametrize("numbers", [("102-1", "102-2"), ("102A", "102B"), ("102", ""), ("102", "ditto")])
def test_the_parts_of_a_split_load_belong_to_its_ticket(numbers):
    statement = STATEMENT.replace("102,C", f"{numbers[0]},C").replace("102,S", f"{numbers[1]},S")
    assert outcome(check(statement)) == RECONCILED


def test_a_blank_ticket_that_is_no_split_is_still_an_error():
    assert errors(check(STATEMENT.replace("103,", ","))) == ["statement.csv:5: Ticket: it is blank"]


@pytest.mark.parametrize("again", ["101", "00101", "#101"])
def test_with_no_tickets_a_load_paid_twice_is_found_however_its_number_is_written(again):
    repeat = f"{again},C-1,900.00,4.00,90.00,3510.00\n"
    result = check(HEADINGS + LOADS + repeat, tickets=None)
    assert (outcome(result), causes(result)) == (("STATEMENT-OVERPAYS", "-3510.00"), ["duplicate"])
