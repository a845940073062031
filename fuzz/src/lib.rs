//! What the targets share: a small application, of which each replaces some files.

use ide::{Change, Host, Snapshot};

const APPLICATION: &[(&str, &str)] = &[
    (
        "app.py",
        "from flask import Flask\nfrom shop.cart import pay\napp = Flask()\n@app.post('/carts/<id>')\ndef cart(id): return render_template('a.html', x=pay())\n",
    ),
    ("shop/cart.py", "def pay(): raise Error('the card was declined')\n"),
    ("templates/a.html", "{{ cart.pay }}"),
    ("main.ts", "import { pay } from '@shop/cart';\nimport { tax } from './tax';\npay(); tax();"),
    ("main.go", "package main\nimport \"shop/cart\"\nfunc main() { cart.Pay() }"),
    ("src/lib.rs", "fn run() { cart::pay(); }"),
];

pub fn application_with(files: &[(&str, &str)]) -> Host {
    let mut host = Host::new();
    host.apply(Change::from_iter(APPLICATION.iter().chain(files).copied()));
    host
}

/// Resolves every call and every route. A panic inside aborts the target before it is caught.
pub fn resolve_all(snapshot: &Snapshot) {
    snapshot.export(|_| std::ops::ControlFlow::Continue(())).unwrap();
    snapshot.routes(&Default::default()).unwrap();
}
