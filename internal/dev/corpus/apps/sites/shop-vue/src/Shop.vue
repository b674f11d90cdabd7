<script setup>
import { onMounted, ref } from "vue";
import { money } from "./money";

const products = ref([]);
onMounted(async () => {
  const answer = await fetch("/products.json");
  products.value = await answer.json();
});
</script>

<template>
  <p v-for="product in products" :key="product.id" class="card">{{ product.name }} costs {{ money(product.price) }}</p>
</template>
