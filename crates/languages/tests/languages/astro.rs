//! Astro: frontmatter and markup.

use expect_test::expect;

use crate::check_edges;

#[test]
fn markup_calls_components_and_functions() {
    check_edges(
        r##"
//- Card.astro
<li><slot /></li>
//- index.astro
---
import Card from "./Card.astro";
function load() { return [1]; }
function label() {}
const items = load();
---
<Card title={label()} />
<ul>{items.map((item) => <Card>{label()}</Card>)}</ul>
"##,
        expect![[r#"
            index.astro:5 -> index.astro:3 load (exact call)
            index.astro:7 -> Card.astro:1  (dispatch component)
            index.astro:7 -> index.astro:4 label (exact call)
            index.astro:8 -> Card.astro:1  (dispatch component)
            index.astro:8 -> index.astro:4 label (exact call)
        "#]],
    );
}
