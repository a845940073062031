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

{#each buns as bun, index (index)}
    <Tray title="a {bun.name}" onclick={() => bun.turn()} />
{/each}
