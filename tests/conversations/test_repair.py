"""What a later message does to a request under way. D004 is lemon soda and D013 whole milk, each 24 to a case."""

import pytest

ORDER = "order 2 cases of lemon soda"
ORDER_TWO = "order 2 cases of lemon soda and 1 case of whole milk"
ORDER_ZH = "柠檬汽水补2箱"
ORDER_TWO_ZH = "柠檬汽水补2箱，纯牛奶补1箱"


def lines_of(reply):
    assert reply.outcome == "needs_confirmation", reply.text
    return {line["product"]: float(line["quantity"]) for line in reply.slots["lines"]}


@pytest.mark.parametrize(
    ("turns", "lines"),
    [
        (f"{ORDER} / make it 3", {"D004": 72}),
        (f"{ORDER} / make it 30", {"D004": 30}),
        (f"{ORDER} / make it 3 / no, 4", {"D004": 96}),
        (f"{ORDER} / make it 3 bottles", {"D004": 3}),
        (f"{ORDER} / yes, but 3 cases", {"D004": 72}),
        (f"{ORDER} / one more case", {"D004": 72}),
        (f"{ORDER} / one case less", {"D004": 24}),
        (f"{ORDER} / sorry I meant the peach soda", {"D005": 48}),
        (f"{ORDER} / 5 cases, it's scorching outside", {"D004": 120}),
        (f"{ORDER} / add 1 case of whole milk", {"D004": 48, "D013": 24}),
        (f"{ORDER_TWO} / make the milk 4 cases", {"D004": 48, "D013": 96}),
        (f"{ORDER_TWO} / drop the milk", {"D004": 48}),
        (f"{ORDER_TWO} / don't order the soda", {"D013": 24}),
        (f"{ORDER_TWO} / yes, 1 case of lemon soda and 2 cases of whole milk", {"D004": 24, "D013": 48}),
        (f"{ORDER_ZH} / 好，改成3箱", {"D004": 72}),
        (f"{ORDER_ZH} / 改成3", {"D004": 72}),
        (f"{ORDER_ZH} / 再加一箱", {"D004": 72}),
        (f"{ORDER_ZH} / 少一箱", {"D004": 24}),
        (f"{ORDER_ZH} / 算了，改成3箱", {"D004": 72}),
        (f"{ORDER_ZH} / 不是柠檬的，是白桃汽水", {"D005": 48}),
        (f"{ORDER_ZH} / 别订柠檬汽水了，订白桃汽水", {"D005": 48}),
        (f"{ORDER_TWO_ZH} / 牛奶不要了", {"D004": 48}),
        (f"{ORDER_TWO_ZH} / 把汽水去掉", {"D013": 24}),
        ("可乐500ml补2箱 / 不对，2L的", {"D003": 12}),
        ("order 2 cases of cola 500ml / no, the 330ml one", {"D001": 48}),
        ("order 3 cases of tissues / sorry, packs not cases", {"D046": 3}),
        ("抽纸补3箱 / 不是箱，是提", {"D046": 18}),
        ("原味薯片补1箱 / 说错了，是烧烤", {"D020": 20}),
        (f"{ORDER} / and 1 case of whole milk", {"D004": 48, "D013": 24}),
        (f"{ORDER} / if there are under 10 left, ok", {"D004": 48}),
        (f"{ORDER_TWO} / only the whole milk", {"D013": 24}),
        (f"{ORDER_TWO} / drop the whole milk, make the lemon soda 5 cases", {"D004": 120}),
        (f"{ORDER_TWO_ZH} / 纯牛奶不要了，再加5斤香蕉", {"D004": 48, "D031": 2.5}),
        (f"{ORDER_TWO_ZH} / 燕麦奶补1箱", {"D016": 6}),
        (f"{ORDER_ZH} / 柠檬汽水补1箱，纯牛奶补3箱", {"D004": 24, "D013": 72}),
        ("order cola / the first one, 5 cases", {"D001": 120}),
        ("订3箱可乐 / 2L的5箱", {"D003": 30}),
        ("order some lemon soda / 30", {"D004": 30}),
        ("order some lemon soda / 500", {"D004": 500}),
        ("order some lemon soda / lots / -3 / 24", {"D004": 24}),
    ],
)
def test_a_correction_changes_what_it_names_and_asks_again(say, turns, lines):
    assert lines_of(say(turns)) == lines


@pytest.mark.parametrize(
    ("turns", "sku"),
    [
        ("可乐还有多少 / 2", "D002"),
        ("可乐还有多少 / 第三个", "D003"),
        ("可乐还有多少 / 两升的", "D003"),
        ("可乐还有多少 / 五百毫升那个", "D002"),
        ("可乐还有多少 / 最小的", "D001"),
        ("可乐还有多少 / 中间那个", "D002"),
        ("可乐还有多少 / 330的，顾客等着呢", "D001"),
        ("酸奶还有多少 / 不是草莓的", "D014"),
        ("薯片还有多少 / 番茄味的", "D019"),
        ("how much cola is left / the two litre one", "D003"),
        ("how much cola is left / the last one", "D003"),
        ("how much cola is left / second one, she's in a hurry", "D002"),
        ("how many chips do we have / barbecue", "D020"),
        ("how much yogurt do we have / not the strawberry", "D014"),
        ("可乐500ml还有多少 / 那2L的呢", "D003"),
        ("柠檬汽水还有多少 / 那纯牛奶呢", "D013"),
        ("柠檬汽水还有多少 / 还有纯牛奶呢", "D013"),
        ("how much lemon soda is left / and the oat milk?", "D016"),
    ],
)
def test_a_pick_or_a_follow_up_settles_the_product(say, turns, sku):
    reply = say(turns)
    assert (reply.outcome, reply.skill, reply.slots["products"]) == ("answered", "inventory_query_stock", [sku])


def test_several_options_can_be_picked_at_once(say):
    assert say("可乐还有多少 / 1和3").slots["products"] == ["D001", "D003"]


@pytest.mark.parametrize("objection", ["actually the other sort", "sorry, 2 cases of the usual", "换成另外那种"])
def test_an_objection_that_is_not_understood_is_not_answered_with_the_old_proposal(say, objection):
    assert say(f"{ORDER} / {objection}").outcome == "needs_input"
    assert lines_of(say(f"{ORDER} / {objection} / the peach soda")) == {"D005": 48}


@pytest.mark.parametrize("asked", [ORDER, "order some lemon soda", "可乐下架", "订单SO1004申请售后"])
@pytest.mark.parametrize(
    "no", ["no", "cancel", "never mind", "nvm she hung up", "算了", "算了，不报了", "不用了，顾客走了", "忽略刚才那句"]
)
def test_any_question_can_be_cancelled(say, asked, no):
    assert say(f"{asked} / {no}").outcome == "cancelled"


@pytest.mark.parametrize(
    "turns",
    [
        f"{ORDER_ZH} / 柠檬汽水不要了",
        "set lemon soda to 4.5 / leave the price as it is",
        "柠檬汽水下架 / 还是别下架了",
        f"{ORDER_ZH} / 先不订了，库里又翻出来一些",
        f"{ORDER} / no, keep it",
    ],
)
def test_taking_back_the_only_thing_withdraws_the_request(say, turns):
    assert say(turns).outcome == "cancelled"


@pytest.mark.parametrize(
    ("turns", "skill"),
    [
        (f"{ORDER} / how much whole milk is left?", "inventory_query_stock"),
        (f"{ORDER} / delist the whole milk", "product_delist"),
        (f"{ORDER_ZH} / 算了，看看哪些快过期了", "inventory_expiring"),
        (f"{ORDER_ZH} / 柠檬汽水坏了3瓶", "inventory_adjust_stock"),
    ],
)
def test_another_request_takes_over(say, turns, skill):
    assert say(turns).skill == skill


def test_an_unknown_product_added_to_an_order_does_not_swell_another_line(say):
    assert say(f"{ORDER_ZH} / 再加上10把哑铃").outcome == "needs_input"


def test_a_figure_that_is_ruled_out_gives_way_to_the_next(say):
    assert say("柠檬汽水改成3.5 / 别3.5了，3.8吧").slots["price"] == "3.8"


@pytest.mark.parametrize("correction", ["不是报损，是盘点", "不是报损 是盘点还剩2瓶"])
def test_a_loss_can_be_corrected_to_a_count(say, correction):
    assert say(f"柠檬汽水报损2瓶 / {correction}").slots["kind"] == "count"


def test_a_corrected_id_keeps_the_request(say):
    reply = say("取消订单SO1001 / 单号看岔了，应该是SO1002")
    assert (reply.skill, reply.slots) == ("order_cancel", {"order_id": "SO1002"})


def test_a_reason_is_kept_whole_and_overwrites_nothing(say):
    reply = say("open an after-sales case for SO1004 / crushed under the SO1003 pallet")
    assert reply.slots == {"order_id": "SO1004", "reason": "crushed under the SO1003 pallet"}


@pytest.mark.parametrize(
    ("text", "condition"),
    [("柠檬汽水卖完就下架", "卖完就"), ("delist the lemon soda when it sells out", "when it sells out")],
)
def test_a_condition_that_nothing_will_test_is_owned_up_to(say, text, condition):
    reply = say(text)
    assert reply.outcome == "needs_input"
    assert condition in reply.text
    assert any(condition in words for words in reply.unused)


def test_a_condition_that_the_skill_tests_needs_no_remark(say):
    reply = say("cancel SO1002 if it hasn't shipped")
    assert reply.outcome == "needs_confirmation"
    assert "if it" not in reply.text


def test_three_misses_in_a_row_open_a_ticket(say):
    assert say("who won the match? / tell me a joke").outcome == "out_of_scope"
    assert say("who won the match? / tell me a joke / what's the capital of Peru").data["ticket_id"]


@pytest.mark.parametrize(
    ("reply", "quantity"), [("只要2箱", "48"), ("太多了，只要2箱就行", "48"), ("可以，只要库存少于10瓶", "120")]
)
def test_only_wanting_less_is_a_correction_and_no_condition(say, reply, quantity):
    assert say(f"柠檬汽水补5箱 / {reply}").slots["lines"] == [{"product": "D004", "quantity": quantity}]


def test_a_copy_of_a_report_is_not_its_number_of_places(say):
    assert "top_n" not in say("给负责人发一份上个月的销售简报").slots
    assert say("给负责人发一份简报，上个月卖得最好的3款").slots["top_n"] == 3


def test_an_unknown_name_in_a_list_is_owned_up_to_though_its_characters_are_common(say):
    reply = say("要下架的：柠檬汽水、电蚊拍")
    assert (reply.outcome, "电蚊拍" in reply.text) == ("needs_input", True)


@pytest.mark.parametrize(("text", "decision"), [("她提的调价我批准", "approve"), ("驳回小方那个下架申请", "reject")])
def test_deciding_on_a_request_is_not_making_it(say, text, decision):
    reply = say(text)
    assert (reply.skill, reply.slots["decision"]) == ("approval_decide", decision)
