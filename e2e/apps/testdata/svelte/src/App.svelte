<script lang="ts">
  const names: string[] = ["Kettle", "Teapot"];
</script>

{#each names as name}
  <button id={name} type="button">Buy {name}</button>
{/each}
