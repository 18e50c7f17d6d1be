<script setup lang="ts">
import Product from "./Product.vue";
import { items } from "./prices.ts";
</script>

<template>
  <main>
    <h1>Shop</h1>
    <Product v-for="item in items" :key="item.name" :item="item" />
  </main>
</template>
