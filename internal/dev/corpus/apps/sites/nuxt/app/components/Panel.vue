<script setup>
defineProps(["label"]);
const count = ref(0);
function save() {
  count.value++; // PLANT
}
</script>

<template>
  <h1>Heading v0</h1>
  <button @click="save">Save</button>
  <p>{{ label }}: {{ count }}</p>
</template>
