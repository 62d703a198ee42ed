import random

import pytest

from regdesk.data.dataset import Kind
from regdesk.data.levels import with_kind, with_labels, with_order
from regdesk.data.readers.inference.columns import column_from_texts
from regdesk.data.sorting import sorted_rows

SCALES = """
<45 ; 45~59 ; ≥60
＜45岁 ; 45～59岁 ; ≥60岁
≤9 ; 10–19 ; 20–100 ; >100
45岁以下 ; 45至59岁 ; 60岁及以上
Under 18 ; 18 to 64 ; 65 and over
<60 ; 60 ; >60
<60 ; ≥60
18.5~<24 ; 24~<28 ; 28~
<3,000 ; 3,000-9,999 ; 10,000+
5000以下 ; 5000-1万 ; 1-2万 ; 2万以上
(-Inf,-5] ; (-5,0] ; (0,10] ; (10, Inf]
<6 months ; 6-11 months ; 1-2 years ; >2 years
None ; 1-5 ; 6-10 ; >10
0 ; 1 ; 2 ; 3+
<1 ; 1 ; 2 ; 10
Stage 1 ; Stage 2 ; Stage 10 ; Unknown
T1 ; T2 ; T2a ; T2b ; T10
5 mg ; 10 mg ; 100 mg
I ; II ; III ; IV ; V ; IX
Stage 0 ; Stage IA ; Stage IB ; Stage IV ; Stage IX
Ⅰ期 ; Ⅱ期 ; Ⅳ期
一级 ; 二级 ; 三级 ; 十级 ; 十二级
− ; ± ; + ; ++ ; +++
negative ; trace ; 1+ ; 2+
阴性 ; 弱阳性 ; 阳性
low ; medium ; high
Low dose ; High dose
None ; Mild ; Moderate ; Severe
轻度 ; 中度 ; 重度
无 ; 轻度 ; 重度
低危 ; 中危 ; 高危
否 ; 是
无 ; 有
无腹水 ; 有腹水
不吸烟 ; 吸烟
never ; former ; current
小学 ; 初中 ; 高中 ; 大学
小学及以下 ; 初中 ; 大专及以上 ; 不详
Disagree ; Neutral ; Agree ; Strongly agree
no ; some ; much
None ; A little ; Some ; A lot
Not at all ; A little ; Quite a bit ; Very much
not at all ; slightly ; moderately ; very ; extremely
few ; several ; many ; unknown
no pain ; some pain ; much pain
none ; mild ; moderate ; severe ; extreme
none ; partial ; complete
weak ; moderate ; strong
worse ; same ; better
没有 ; 一些 ; 很多
很少 ; 较少 ; 一般 ; 较多 ; 很多
沒有 ; 有點 ; 相當 ; 非常
弱 ; 中等 ; 强
加重 ; 无变化 ; 好转
black ; other ; white
A ; AB ; B ; O
B12 ; D3 ; K2
high ; low ; purple
"""


def shuffled(levels, seed):
    cells = levels * 12
    random.Random(seed).shuffle(cells)
    return column_from_texts("x", cells), cells


@pytest.mark.parametrize("scale", SCALES.strip().splitlines())
def test_levels_keep_the_order_of_their_scale_or_else_go_by_code_point(scale):
    for seed in range(3):
        column, cells = shuffled(scale.split(" ; "), seed)
        factor = with_kind(column, Kind.FACTOR).factor
        assert list(factor.levels) == scale.split(" ; ")
        assert [factor.levels[code] for code in factor.codes] == cells


def test_a_chosen_order_leads_and_sorts_the_table():
    column, cells = shuffled(["low", "medium", "high"], 0)
    column = with_order(column, ["HIGH"])
    assert column.factor.levels == ("high", "low", "medium")
    assert [cells[row] for row in sorted_rows(column)[::12]] == ["high", "low", "medium"]


def test_naming_the_levels_moves_none_of_them():
    column, _cells = shuffled(["low", "medium", "high"], 0)
    assert with_labels(column, {"low": "z", "high": "a"}).factor.levels == ("z", "medium", "a")
