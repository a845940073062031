use std::ops::ControlFlow;

use codegraph_ide::{CancellationToken, Error, ExportRow, Snapshot};
use expect_test::expect;

use crate::{SHOP, check, host};

fn rows(snapshot: &Snapshot) -> Result<String, Error> {
    let mut text = String::new();
    snapshot.export(|row| {
        text += &match row {
            ExportRow::Definition(it) => format!("{} {} {}\n", it.location, it.kind, it.name),
            ExportRow::Call(it) => {
                let (site, target) = (&it.location, &it.target.location);
                format!("{site} {} {} -> {target}\n", it.resolution, it.kind)
            }
            _ => unreachable!(),
        };
        ControlFlow::Continue(())
    })?;
    Ok(text)
}

#[test]
fn rows_come_by_path_and_then_in_source_order() {
    check(
        SHOP,
        rows,
        expect![[r#"
        shop/cart.py:4 function total
        shop/cart.py:7 function checkout
        shop/cart.py:10 function tip
        shop/cart.py:5 exact call -> shop/money.py:3
        shop/cart.py:5 exact call -> shop/money.py:3
        shop/cart.py:5 inferred call -> shop/fees.py:4
        shop/cart.py:5 dispatch override -> shop/fees.py:8
        shop/cart.py:5 dispatch override -> shop/fees.py:15
        shop/cart.py:8 exact call -> shop/cart.py:4
        shop/cart.py:8 exact construction -> shop/fees.py:7
        shop/cart.py:11 exact construction -> shop/fees.py:11
        shop/cart.py:11 inferred call -> shop/fees.py:12
        shop/fees.py:3 class Fee
        shop/fees.py:4 method charge
        shop/fees.py:7 class Flat
        shop/fees.py:8 method charge
        shop/fees.py:11 class Share
        shop/fees.py:12 constructor __init__
        shop/fees.py:13 field share
        shop/fees.py:15 method charge
        shop/fees.py:9 exact call -> shop/money.py:3
        shop/money.py:1 constant RATE
        shop/money.py:3 function round_up
        shop/money.py:10 function unused
        tests/test_cart.py:3 function test_checkout
        tests/test_cart.py:4 exact call -> shop/cart.py:7
        tests/test_money.py:3 function test_rounds
        tests/test_money.py:4 exact call -> shop/money.py:3
        tests/test_tips.py:3 function test_tip
        tests/test_tips.py:4 exact call -> shop/cart.py:10
        tests/test_tips.py:4 inferred call -> shop/fees.py:15
    "#]],
    );
}

#[test]
fn the_order_survives_batches_and_threads() {
    let file = |n| format!("//- m{n:03}.py\ndef f(): f()\n");
    let fixture: String = (0..300).rev().map(file).collect();
    let row = |n| format!("m{n:03}.py:1 function f\nm{n:03}.py:1 exact call -> m{n:03}.py:1\n");
    assert_eq!(rows(&host(&fixture).snapshot()), Ok((0..300).map(row).collect()));
}

#[test]
fn breaking_stops_the_rows() {
    let mut count = 0;
    let result = host(SHOP).snapshot().export(|_| {
        count += 1;
        ControlFlow::Break(())
    });
    assert_eq!((result, count), (Ok(()), 1));
}

#[test]
fn cancelling_stops_the_rows() {
    let fixture: String = (0..300).map(|n| format!("//- m{n}.py\ndef f(): pass\n")).collect();
    let (token, mut count) = (CancellationToken::new(), 0);
    let result = host(&fixture).snapshot().with_cancellation(token.clone()).export(|_| {
        token.cancel();
        count += 1;
        ControlFlow::Continue(())
    });
    assert_eq!(result, Err(Error::Cancelled));
    assert!(count < 300, "{count}");
}
