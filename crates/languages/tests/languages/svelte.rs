//! Svelte: scripts and markup.

use expect_test::expect;

use crate::{check_edges, check_outline};

#[test]
fn scripts_and_snippets() {
    check_outline(
        r#"
//- List.svelte
<script module>export function shared() {}</script>
<p>{"<script>"}</p>
<script lang="ts">
  const sort = () => {};
</script>
{#snippet row(item)}{item}{/snippet}
"#,
        expect![[r#"
            List.svelte:1-1 function shared
            List.svelte:4-4 function sort
            List.svelte:6-6 function row
        "#]],
    );
}

#[test]
fn markup_calls_components_and_functions() {
    check_edges(
        r#"
//- src/lib/Row.svelte
<td />
//- src/routes/Table.svelte
<script lang="ts">
  import Row from "$lib/Row.svelte";
  class Cell { text() {} }
  let cells: Cell[] = $state([]);
  function cell() {}
  function pick() {}
  function tip() {}
</script>
{#each cells as cell, index (index)}
  {@const same = cell}
  <Row title="it's {same.text()}" onclick={() => { pick(index > 0); }} />
{:else}
  <p use:tip>{@render empty()}</p>
{/each}
{#snippet empty()}{cell()}{/snippet}
"#,
        expect![[r#"
            src/routes/Table.svelte:11 -> src/lib/Row.svelte:1  (dispatch component)
            src/routes/Table.svelte:11 -> src/routes/Table.svelte:3 Cell.text (inferred call)
            src/routes/Table.svelte:11 -> src/routes/Table.svelte:6 pick (exact call)
            src/routes/Table.svelte:13 -> src/routes/Table.svelte:7 tip (dispatch callback)
            src/routes/Table.svelte:13 -> src/routes/Table.svelte:15 empty (exact call)
            src/routes/Table.svelte:15 -> src/routes/Table.svelte:5 cell (exact call)
        "#]],
    );
}
