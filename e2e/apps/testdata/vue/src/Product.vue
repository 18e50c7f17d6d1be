<script setup lang="ts">
import { ref } from "vue";
import { discounted, type Item } from "./prices.ts";

const { item } = defineProps<{ item: Item }>();
const paid = ref(0);

function buy() {
  console.log("buying", { item });
  paid.value = discounted(item);
}
</script>

<template>
  <section class="product">
    <h2>{{ item.name }}</h2>
    <button :id="item.name" type="button" class="buy" @click="buy">Buy {{ item.name }}</button>
    <p v-if="paid > 0">Paid {{ paid }}</p>
  </section>
</template>

<style scoped>
.product {
  margin: 12px;
}

.product .buy {
  padding: 8px 16px;
  background: rgb(0, 90, 200);
}
</style>
