//! Vue: scripts and templates.

use expect_test::expect;

use crate::{check_edges, check_outline};

#[test]
fn scripts_keep_their_lines() {
    check_outline(
        r#"
//- Card.vue
<template>
  <p>naïve {{ 1 < 2 }}</p>
  <!-- <script>function commented() {}</script> -->
</template>
<script lang="ts">export const size: number = 1</script><script setup lang="ts">
function flip() {}
</script>
<style>p { color: red }</style>
"#,
        expect![[r#"
            Card.vue:5-5 constant size
            Card.vue:6-6 function flip
        "#]],
    );
}

#[test]
fn templates_call_components_and_functions() {
    check_edges(
        r#"
//- components/PriceTag.vue
<script>export default { name: "PriceTag" }</script><script setup></script>
//- components/base/Icon.vue
<template><i /></template>
//- Shelf.vue
<script setup lang="ts">
import PriceTag from "./components/PriceTag.vue";
class Item { label() {} }
const items: Item[] = [];
function buy() {}
function item() {}
</script>
<template>
  <price-tag v-for="(item, index) in items" :title="item.label()" @click="buy">
    <BaseIcon @click="buy(index > 0)" />
  </price-tag>
  {{ item() }}
  <RouterView />
</template>
"#,
        expect![[r#"
            Shelf.vue:9 -> components/PriceTag.vue:1  (dispatch component)
            Shelf.vue:9 -> Shelf.vue:3 Item.label (inferred call)
            Shelf.vue:9 -> Shelf.vue:5 buy (dispatch callback)
            Shelf.vue:10 -> components/base/Icon.vue:1  (dispatch component)
            Shelf.vue:10 -> Shelf.vue:5 buy (exact call)
            Shelf.vue:12 -> Shelf.vue:6 item (exact call)
        "#]],
    );
}

#[test]
fn options_are_members_of_the_instance() {
    check_edges(
        r#"
//- Form.vue
<template><form @submit="send()" /></template>
<script>
export default defineComponent({
  mounted() { this.send(); },
  watch: { send() { this.check(); } },
  methods: { send() { this.check(); }, check() {} },
});
</script>
"#,
        expect![[r#"
            Form.vue:1 -> Form.vue:6 methods.send (inferred call)
            Form.vue:4 -> Form.vue:4 default.mounted (dispatch callback)
            Form.vue:4 -> Form.vue:6 methods.send (inferred call)
            Form.vue:5 -> Form.vue:6 methods.check (inferred call)
            Form.vue:6 -> Form.vue:6 methods.check (inferred call)
        "#]],
    );
}

#[test]
fn nuxt_imports_composables_by_itself() {
    check_edges(
        r#"
//- nuxt.config.ts
export default {};
//- composables/cart.ts
export function useCart() { return { add() {} }; }
//- lib/other.ts
export function helper() {}
//- pages/index.vue
<script setup>
useCart().add();
helper();
</script>
"#,
        expect![[r#"
            composables/cart.ts:1 -> composables/cart.ts:1 useCart.add (dispatch callback)
            pages/index.vue:2 -> composables/cart.ts:1 useCart (exact call)
            pages/index.vue:2 -> composables/cart.ts:1 useCart.add (inferred call)
        "#]],
    );
}
