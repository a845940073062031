<script lang="ts">
class Oven {
    first(a: string): string {
        helper(a);
        // HERE
        return "done";
    }

    second(): string {
        return helper("b");
    }
}

function helper(a: string): string {
    return a;
}

export function third(): string {
    return helper("c");
}
</script>

<template>
    <Tray v-for="(bun, index) in buns" :key="index" @click="bun.turn()">{{ bun.name }}</Tray>
</template>
